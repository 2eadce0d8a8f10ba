#include "predict/outside_predictor.h"

#include <future>
#include <mutex>

#include "predict/protocol.h"
#include "util/os/process.h"
#include "util/text.h"

namespace hunch {
namespace {

/// Long enough for a Python program to load a large model before its first answer.
constexpr double kTimeoutSeconds = 600;

class OutsidePredictor : public Predictor {
 public:
  explicit OutsidePredictor(const std::string& command)
      : command_(command), process_(shell_command(command)) {}

  std::string name() const override { return command_; }
  std::optional<MovePolicy> move_policy() const override { return std::nullopt; }

  /// All the questions are sent without waiting for an answer, so that the program can batch them.
  void predict(std::span<const Query> queries, std::span<Prediction> predictions) const override {
    std::string lines;
    for (const Query& query : queries)
      lines += (lines.empty() ? "" : "\n") + to_text(write_request(*query.game, query.context));
    if (queries.empty()) return;
    const std::scoped_lock lock(mutex_);
    if (!failure_.empty()) throw Error(failure_);
    // A program may stop reading until its answers have been read. If it has exited, the reading
    // tells.
    [[maybe_unused]] const auto writing =
        std::async(std::launch::async, [&] { process_.write_line(lines); });
    for (size_t i = 0; i < queries.size(); ++i) {
      const Position& position = queries[i].game->position();
      try {
        predictions[i] = read_prediction(position, parse_json(process_.read_line(kTimeoutSeconds)));
      } catch (const std::exception& error) {
        process_.hang_up();
        failure_ = fmt::format("the program {} failed on {}: {}", quote(command_), position.fen(),
                               error.what());
        throw Error(failure_);
      }
    }
  }

 private:
  std::string command_;
  mutable std::mutex mutex_;
  mutable Process process_;
  mutable std::string failure_;
};

}  // namespace

std::unique_ptr<Predictor> make_outside_predictor(const std::string& command) {
  return std::make_unique<OutsidePredictor>(command);
}

}  // namespace hunch
