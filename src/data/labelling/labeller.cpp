#include "data/labelling/labeller.h"

#include <parallel_hashmap/phmap.h>

#include "chess/movegen.h"
#include "data/labelling/endings.h"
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

  uint64_t number;
  uint64_t count;
};

/// Hands out each position once, in the first game that has it.
class FreshPositions {
 public:
  explicit FreshPositions(ShardChoice shard) : shard_(shard) {}

  /// Leaves `game` with the plies that are new, and in this shard.
  void keep_in(TestGame& game) {
    decode_game(game.record, record_);
    replay_.reset(record_.start);
    std::erase_if(game.plies, [&](int ply) {
      replay_.follow(record_.moves, ply);
      const uint64_t key = hash_bytes(replay_.position().without_counters().fen());
      return key % shard_.count != shard_.number - 1 || !seen_.insert(key).second;
    });
  }

 private:
  ShardChoice shard_;
  phmap::parallel_flat_hash_set<uint64_t> seen_;
  GameRecord record_;
  Game replay_;
};

/// The search found these moves to be no better than the worst that it kept, whatever they seem
/// at a glance. One that seems better has been refuted, so it is put clearly lower.
void add_glances(const Analysis& analysis, Label& label) {
  constexpr double kMarginCentipawns = 40;
  const auto merit = [](const ScoredMove& each) { return each.score.merit(); };
  LabelScore ceiling = std::ranges::min(label.moves, {}, merit).score;
  if (ceiling.mate == 0) ceiling.centipawns -= kMarginCentipawns;
  for (const auto& [move, score] : analysis.glances)
    label.moves.push_back(
        {move, std::ranges::min(LabelScore::of(score), ceiling, {}, &LabelScore::merit)});
}

class Labeller {
 public:
  Labeller(const PositionChoice& choice, const LabelSettings& settings, EngineSettings engine,
           const fs::path& folder)
      : choice_(choice),
        settings_(settings),
        shard_(settings.shard),
        threads_(thread_count(choice.threads)),
        folder_(folder) {
    engine.cache = "none";
    engine_.emplace(engine);
    report_.engine = engine_->description();
    job_ = {{"engine", report_.engine},
            {"labels", write_settings(settings)},
            {"part", choice.part},
            {"sample", write_settings(choice.sample)},
            {"filter", write_settings(choice.filter)}};
  }

  LabelReport run(bool overwrite) {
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
    const Json origin = {{"sources", inputs.source_names()},
                         {"labelling", job_},
                         {"positions", to_hex(fingerprint_)}};
    if (!overwrite && is_finished(origin)) return report_;

    DatasetWriter writer(folder_, overwrite);
    open_journal(to_text(origin), overwrite);
    FreshPositions fresh(shard_);
    report_.skipped = choice_.scan([&](TestGame game) {
      fresh.keep_in(game);
      if (!game.plies.empty()) take(std::move(game), writer);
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
  void count_positions_to_label() {
    FreshPositions fresh(shard_);
    choice_.scan([&](TestGame game) {
      fresh.keep_in(game);
      total_ += game.plies.size();
      fingerprint_ = hash_bytes(game.record, fingerprint_);
    });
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
    return true;
  }

  /// The journal's first entry describes the job, and the others are its records in order.
  void open_journal(const std::string& job, bool overwrite) {
    const fs::path path = folder_ / kJournalName;
    const auto stored = journal_.emplace(path).replay();
    if (stored == job) return;
    if (stored && journal_->replay() && !overwrite) fail_other_job();
    fs::remove(path);
    journal_.emplace(path).append(job);
  }

  [[noreturn]] void fail_other_job() const {
    fail(
        "{} holds unfinished labels of other positions or settings; resume with the same command, "
        "or add --overwrite to drop them",
        folder_.string());
  }

  void take(TestGame game, DatasetWriter& writer) {
    constexpr size_t kPendingPerThread = 2000;
    if (const auto stored = journal_->replay()) {
      if (game_bytes(*stored) != game_bytes(game.record)) fail_other_job();
      writer.add(*stored);
      report_.resumed = writer.positions();
      return;
    }
    pending_positions_ += game.plies.size();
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
        writer.add(done[written]);
      }
      progress_->update(total_ > 0 ? std::optional(share()) : std::nullopt,
                        with_commas(writer.positions()) + " positions");
    });
    pending_.clear();
    pending_positions_ = 0;
  }

  std::string label_game(const TestGame& game) {
    GameRecord record;
    decode_game(game.record, record);
    Game replay(record.start);
    std::vector<Label> labels;
    for (const int ply : game.plies) {
      replay.follow(record.moves, ply);
      labels.push_back(label_position(replay.position()));
      labels.back().ply = ply;
    }
    record.set_labels(RecordKind::Positions, std::move(labels));
    std::string bytes;
    encode_game(record, bytes);
    return bytes;
  }

  Label label_position(const Position& position) {
    if (settings_.solve_endings) {
      if (auto solved = solve_ending(position)) return std::move(*solved);
    }
    const Analysis analysis = settings_.top > 0 ? engine_->analyse_top(position, settings_.top)
                                                : engine_->analyse(position, settings_.all_moves);
    Label label{.depth = analysis.depth};
    for (const auto& [move, score] : analysis.scores)
      label.moves.push_back({move, LabelScore::of(score)});
    add_glances(analysis, label);
    label.choose_best();
    return label;
  }

  const PositionChoice& choice_;
  const LabelSettings& settings_;
  ShardChoice shard_;
  int threads_;
  const fs::path& folder_;
  std::optional<EnginePool> engine_;
  Json job_;
  uint64_t total_ = 0;  ///< Positions to label; 0 if that is not known.
  uint64_t fingerprint_ = 0;
  std::optional<Journal> journal_;
  std::vector<TestGame> pending_;
  size_t pending_positions_ = 0;
  std::optional<Progress> progress_;
  LabelReport report_;
};

}  // namespace

LabelReport label_positions(const PositionChoice& choice, const LabelSettings& settings,
                            const EngineSettings& engine, const fs::path& folder, bool overwrite) {
  return Labeller(choice, settings, engine, folder).run(overwrite);
}

}  // namespace hunch
