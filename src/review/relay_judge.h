// A judge whose UCI engine the caller runs, as the static site does in a worker.
#pragma once

#include <map>
#include <mutex>

#include "review/judge.h"
#include "util/json.h"
#include "util/recent_values.h"

namespace hunch {

class RelayJudge : public Judge {
 public:
  explicit RelayJudge(std::string engine) : engine_(std::move(engine)) {}

  const std::string& engine() const { return engine_; }
  std::string name() const override;
  bool is_engine() const override { return true; }
  std::optional<ScoredLine> answer(const Search& search) const override;

  /// The searches that were asked for in vain since the last call, each an `id` with the lines to
  /// send, `commands`.
  Json take_wanted();
  /// `output` is all that the engine printed for the search `id`, up to "bestmove".
  void receive(std::string_view id, std::string_view output);

 private:
  static constexpr size_t kMostKept = 20'000;

  std::string engine_;
  RecentValues<ScoredLine> answers_{kMostKept};
  mutable std::mutex mutex_;
  mutable std::map<uint64_t, Search> wanted_;
  RecentValues<Position> handed_out_{kMostKept};
};

}  // namespace hunch
