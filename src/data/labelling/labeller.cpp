#include "data/labelling/labeller.h"

#include <parallel_hashmap/phmap.h>

#include "data/store/dataset_writer.h"
#include "data/store/game_codec.h"
#include "util/hash.h"
#include "util/io/journal.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

struct ShardChoice {
  explicit ShardChoice(std::string_view text) {
    const size_t slash = text.find('/');
    number = parse_number<uint64_t>(text.substr(0, slash)).value_or(0);
    count = parse_number<uint64_t>(text.substr(slash + 1)).value_or(0);
    if (slash == std::string_view::npos || number < 1 || number > count) {
      fail("{} is not a shard; write I/N, with I from 1 to N", quote(text));
    }
  }

  bool has(uint64_t key) const { return key % count == number - 1; }

  uint64_t number;
  uint64_t count;
};

/// Hands out each position once, in the first game that has it.
class FreshPositions {
 public:
  /// A warm search needs its neighbours, so then shards share out games and not single positions.
  FreshPositions(ShardChoice shard, bool cold) : shard_(shard), by_position_(cold) {}

  /// The plies of `game` that are new, and in this shard.
  std::vector<int> take_from(const TestGame& game) {
    decode_game(game.record, record_);
    replay_.reset(record_.start);
    std::vector<int> fresh;
    for (const int ply : game.plies) {
      replay_.follow(record_.moves, ply);
      const uint64_t key = hash_bytes(replay_.position().without_counters().fen());
      if ((!by_position_ || shard_.has(key)) && seen_.insert(key).second) fresh.push_back(ply);
    }
    if (!by_position_ && !shard_.has(hash_bytes(game_bytes(game.record)))) fresh.clear();
    return fresh;
  }

 private:
  ShardChoice shard_;
  bool by_position_;
  phmap::parallel_flat_hash_set<uint64_t> seen_;
  GameRecord record_;
  Game replay_;
};

struct PendingGame {
  TestGame chosen;
  std::vector<int> fresh;  ///< Those of its plies that get a label.
};

class Labeller {
 public:
  explicit Labeller(const LabelJob& job)
      : job_(job),
        choice_(job.positions),
        settings_(job.labels),
        shard_(job.shard),
        threads_(thread_count(choice_.threads)),
        folder_(job.folder) {
    // Which neighbours of a position are drawn depends on all the other games; its label must not.
    if (choice_.sample.positions > 0) settings_.cold = true;
    start_engines();
  }

  LabelReport run() {
    const Inputs inputs = Inputs::resolve(choice_.inputs);
    for (const fs::path& given : inputs.datasets) {
      if (fs::exists(folder_) && fs::equivalent(given, folder_)) {
        fail("{} is being labelled; give -o another folder for the labels", given.string());
      }
    }
    // Standard input can be read only once.
    if (std::ranges::all_of(inputs.files,
                            [](const auto& file) { return fs::is_regular_file(file); })) {
      count_positions_to_label();
    }
    Json origin = describe_job(inputs);
    const Json keyless = without_cold_key(origin);
    if (!job_.overwrite && (is_finished(origin) || is_finished(keyless))) return report_;

    DatasetWriter writer(folder_, {.overwrite = job_.overwrite, .resumes_labels = true});
    const auto stored = journal_.emplace(folder_ / kJournalName).replay();
    if (stored == to_text(keyless)) {
      origin = keyless;
      go_on_cold();
    } else if (stored != to_text(origin)) {
      start_journal(to_text(origin));
    }
    FreshPositions positions(shard_, settings_.cold);
    report_.skipped = scan([&](TestGame game) {
      std::vector<int> fresh = positions.take_from(game);
      if (!fresh.empty()) take({std::move(game), std::move(fresh)}, writer);
    });
    label_pending(writer);
    if (writer.records() == 0) {
      fs::remove(folder_ / kJournalName);
      fail("there is no position to label{}", shard_.count > 1 ? " in this shard" : "");
    }
    writer.finish(inputs.datasets.empty() ? Split{} : Dataset(inputs.datasets[0]).split(), origin);
    fs::remove(folder_ / kJournalName);
    report_.labels = writer.positions();
    report_.games = writer.records();
    return report_;
  }

 private:
  void start_engines() { report_.engine = labeller_.emplace(settings_, job_.engine).description(); }

  Counts scan(const std::function<void(TestGame)>& visit) const {
    return job_.games > 0 ? choice_.scan_some_games(job_.games, visit) : choice_.scan(visit);
  }

  void count_positions_to_label() {
    FreshPositions positions(shard_, settings_.cold);
    total_ = fingerprint_ = 0;
    scan([&](const TestGame& game) {
      total_ += positions.take_from(game).size();
      fingerprint_ = hash_bytes(game.record, fingerprint_);
    });
  }

  Json describe_job(const Inputs& inputs) const {
    Json labels = write_settings(settings_);
    labels["shard"] = job_.shard;
    // A journal is resumed only if it has this very text, and those of version 1 lack these keys.
    Json sample = write_settings(choice_.sample);
    if (choice_.sample.band_width == 0) sample.erase("band_width");
    Json filter = write_settings(choice_.filter);
    if (choice_.filter.min_base == 0) filter.erase("min_base");
    return {{"sources", inputs.source_names()},
            {"labelling",
             {{"engine", report_.engine},
              {"labels", labels},
              {"part", choice_.part},
              {"sample", sample},
              {"filter", filter}}},
            {"positions", to_hex(fingerprint_)}};
  }

  /// The same job as a folder has it that does not say whether its labels are cold. They are.
  Json without_cold_key(Json origin) const {
    origin["labelling"]["engine"] = labeller_->cold_description();
    origin["labelling"]["labels"].erase("cold");
    return origin;
  }

  void go_on_cold() {
    if (std::exchange(settings_.cold, true)) return;
    note("these labels were begun with cold searches, so the rest are made as with --cold");
    start_engines();
    if (total_ > 0) count_positions_to_label();
  }

  /// Whether the folder already holds the result of this very job.
  bool is_finished(const Json& origin) {
    if (total_ == 0 || !fs::exists(folder_ / kManifestName)) return false;
    const Dataset dataset(folder_);
    if (dataset.origin() != origin) return false;
    const File lock = lock_folder(folder_);
    fs::remove(folder_ / kJournalName);
    report_.labels = report_.resumed = dataset.total(&ShardEntry::positions);
    report_.games = dataset.total(&ShardEntry::games);
    report_.engine = origin["labelling"]["engine"].get<std::string>();
    return true;
  }

  /// The journal's first entry describes the job, and the others are its records in order.
  void start_journal(const std::string& job) {
    if (journal_->replay() && !job_.overwrite) fail_other_job();
    const fs::path path = folder_ / kJournalName;
    fs::remove(path);
    journal_.emplace(path).append(job);
  }

  [[noreturn]] void fail_other_job() const {
    fail(
        "{} holds unfinished labels of other positions or settings; resume with the same command, "
        "or add --overwrite to drop them",
        folder_.string());
  }

  void take(PendingGame game, DatasetWriter& writer) {
    constexpr size_t kPendingPerThread = 2000;
    if (const auto stored = journal_->replay()) {
      if (game_bytes(*stored) != game_bytes(game.chosen.record)) fail_other_job();
      writer.add(*stored, game.chosen.origin);
      report_.resumed = writer.positions();
      return;
    }
    pending_positions_ += game.fresh.size();
    pending_.push_back(std::move(game));
    if (pending_positions_ >= kPendingPerThread * threads_) label_pending(writer);
  }

  void label_pending(DatasetWriter& writer) {
    const auto share = [&] {
      return static_cast<double>(writer.positions()) /
             static_cast<double>(std::max<uint64_t>(total_, 1));
    };
    if (!progress_) {
      if (report_.resumed > 0)
        note(fmt::format("resuming after {} labels", with_commas(report_.resumed)));
      progress_.emplace("labelling", share());
    }
    // Games differ in length, so a thread that had to wait for its turn to commit would stand idle.
    std::vector<std::string> done(pending_.size());
    std::mutex mutex;
    size_t written = 0;
    ThreadPool(threads_).for_each(pending_.size(), [&](size_t index) {
      std::string record = label_game(pending_[index]);
      const std::scoped_lock lock(mutex);
      done[index] = std::move(record);
      for (; written < done.size() && !done[written].empty(); ++written) {
        journal_->append(done[written]);
        writer.add(done[written], pending_[written].chosen.origin);
      }
      progress_->update(total_ > 0 ? std::optional(share()) : std::nullopt,
                        with_commas(writer.positions()) + " positions");
    });
    pending_.clear();
    pending_positions_ = 0;
  }

  std::string label_game(const PendingGame& game) {
    GameRecord record;
    decode_game(game.chosen.record, record);
    record.set_labels(RecordKind::Positions,
                      labeller_->label(record, game.chosen.plies, game.fresh));
    std::string bytes;
    encode_game(record, bytes);
    return bytes;
  }

  const LabelJob& job_;
  const PositionChoice& choice_;
  LabelSettings settings_;
  ShardChoice shard_;
  int threads_;
  const fs::path& folder_;
  std::optional<GameLabeller> labeller_;
  uint64_t total_ = 0;  ///< Positions to label; 0 if that is not known.
  uint64_t fingerprint_ = 0;
  std::optional<Journal> journal_;
  std::vector<PendingGame> pending_;
  size_t pending_positions_ = 0;
  std::optional<Progress> progress_;
  LabelReport report_;
};

}  // namespace

LabelReport label_positions(const LabelJob& job) { return Labeller(job).run(); }

}  // namespace hunch
