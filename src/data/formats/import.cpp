#include "data/formats/import.h"

#include <atomic>
#include <future>
#include <memory>

#include "data/formats/format.h"
#include "util/error.h"
#include "util/io/stream.h"
#include "util/progress.h"
#include "util/text.h"

namespace hunch {
namespace {

constexpr size_t kJobBytes = 128 << 10;
constexpr uint64_t kProblemsPerReason = 3;
constexpr uint64_t kWarningsShown = 10;

class Importer {
 public:
  Importer(std::span<const fs::path> files, int threads, const GameConsumer& consumer)
      : threads_(threads), consumer_(consumer) {
    for (const fs::path& file : files) {
      // A pipe has no size, and then there is no telling how much is left.
      sized_ = sized_ && fs::is_regular_file(file);
      if (sized_) total_bytes_ += fs::file_size(file);
      ++namesakes_[file.filename()];
    }
  }

  void read(const fs::path& file) {
    origin_ = (namesakes_[file.filename()] > 1 ? file : file.filename()).string();
    read(input_name(file), open_records(file, &bytes_read_));
  }

  void read(const InputStream& stream) {
    stream_ = &stream;
    origin_ = stream.name;
    read(stream.name, open_records(open_text(stream.open(), stream.name)));
  }

  ImportReport take_report() { return std::move(report_); }

 private:
  std::optional<double> share() const {
    if (stream_ != nullptr) return stream_->share();
    if (!sized_) return std::nullopt;
    return static_cast<double>(bytes_read_) / static_cast<double>(total_bytes_);
  }

  void read(std::string name, const std::unique_ptr<RecordSource>& source) {
    name_ = std::move(name);
    recognised_ = false;
    first_fault_.reset();
    const uint64_t games_before = games_;
    bool blank = true;
    std::shared_future<uint64_t> counted;
    run_in_order(threads_, [&]() -> Job {
      if (stream_ != nullptr && stream_->enough && stream_->enough()) return {};
      std::vector<PgnText> texts;
      for (size_t bytes = 0; bytes < kJobBytes;
           bytes += texts.back().text.size() + sizeof(PgnText)) {
        auto text = source->next();
        if (!text) break;
        blank = blank && trim(text->text).empty();
        texts.push_back(std::move(*text));
      }
      if (texts.empty()) return {};
      const auto own = std::make_shared<std::promise<uint64_t>>();
      return [&, own, before = std::exchange(counted, own->get_future()), all = std::move(texts)] {
        return parse(*source, all, before, std::move(*own));
      };
    });

    if (source->cut_off()) {
      if (!recognised_) fail("{} is cut off before its first game", name_);
      report_.cut_off.push_back(name_);
      note(fmt::format("warning: {} is cut off; read the {} games before the cut", name_,
                       with_commas(games_ - games_before)));
    }
    if (blank) fail("{} {}", name_, stream_ == nullptr ? "is empty" : "holds no games");
    if (!recognised_) {
      fail("{} {}{}", name_, source->complaint(),
           first_fault_ ? fmt::format("; line {}: {}", first_fault_->line, first_fault_->detail)
                        : "");
    }
  }

  /// Only parsing tells which texts are records. So each job learns from the one before how many
  /// came `before`, and tells the next.
  Commit parse(const RecordSource& source, const std::vector<PgnText>& texts,
               const std::shared_future<uint64_t>& before, std::promise<uint64_t> counted) {
    std::vector<GameRecord> games;
    games.reserve(texts.size());
    std::vector<PgnFault> faults;
    std::vector<std::pair<uint64_t, std::string>> warnings;
    for (const PgnText& text : texts) {
      auto parsed = source.parse(text);
      if (auto* game = std::get_if<GameRecord>(&parsed)) {
        game->origin.number = games.size() + faults.size() + 1;
        games.push_back(std::move(*game));
      }
      if (auto* fault = std::get_if<PgnFault>(&parsed)) faults.push_back(std::move(*fault));
    }
    const uint64_t earlier = before.valid() ? before.get() : 0;
    counted.set_value(earlier + games.size() + faults.size());
    for (GameRecord& game : games) {
      game.origin.file = origin_;
      game.origin.number += earlier;
      for (const std::string& warning : game.warnings) warnings.emplace_back(game.line, warning);
    }
    const size_t count = games.size();
    return [this, count, found = std::move(faults), warnings, commit = consumer_(games)] {
      for (const PgnFault& fault : found) record(fault);
      for (const auto& [line, warning] : warnings) warn(line, warning);
      games_ += count;
      recognised_ = recognised_ || count > 0;
      commit();
      progress_.update(share(), with_commas(games_) + " games");
    };
  }

  void warn(uint64_t line, const std::string& warning) {
    if (++report_.warnings > kWarningsShown) return;
    report_.problems.push_back(fmt::format("{}:{}: {}", name_, line, warning));
    note(fmt::format("warning: {}{}", report_.problems.back(),
                     report_.warnings == kWarningsShown ? "; further warnings are not shown" : ""));
  }

  void record(const PgnFault& fault) {
    if (!first_fault_) first_fault_ = fault;
    recognised_ = recognised_ || fault.is_pgn;
    if (++report_.skipped[std::string(fault.reason)] > kProblemsPerReason) return;
    report_.problems.push_back(fmt::format("{}:{}: {}", name_, fault.line, fault.detail));
    note(report_.problems.back() + "; skipped");
  }

  int threads_;
  const GameConsumer& consumer_;
  const InputStream* stream_ = nullptr;
  Progress progress_{"reading"};
  ImportReport report_;
  std::atomic<uint64_t> bytes_read_ = 0;
  uint64_t total_bytes_ = 0;
  uint64_t games_ = 0;
  bool sized_ = true;
  std::map<fs::path, int> namesakes_;
  std::string name_;
  std::string origin_;
  bool recognised_ = false;
  std::optional<PgnFault> first_fault_;
};

}  // namespace

std::string format_counts(const Counts& counts) {
  std::string text;
  for (const auto& [name, count] : counts) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", name, with_commas(count));
  }
  return text;
}

void add_counts(Counts& total, const Counts& more) {
  for (const auto& [reason, count] : more) total[reason] += count;
}

ImportReport import_stream(const InputStream& stream, int threads, const GameConsumer& consumer) {
  Importer importer({}, threads, consumer);
  importer.read(stream);
  return importer.take_report();
}

ImportReport import_files(std::span<const fs::path> files, int threads,
                          const GameConsumer& consumer) {
  Importer importer(files, threads, consumer);
  for (const fs::path& file : files) importer.read(file);
  return importer.take_report();
}

}  // namespace hunch
