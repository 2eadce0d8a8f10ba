#include "predict/outside_predictor.h"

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

  void predict(std::span<const Query> queries, std::span<Prediction> predictions) const override {
    for (size_t i = 0; i < queries.size(); ++i) {
      const Game& game = *queries[i].game;
      try {
        predictions[i] =
            read_prediction(game.position(),
                            parse_json(exchange(to_text(write_request(game, queries[i].context)))));
      } catch (const std::exception& error) {
        fail("the program {} failed on {}: {}", quote(command_), game.position().fen(),
             error.what());
      }
    }
  }

 private:
  std::string exchange(std::string_view line) const {
    const std::scoped_lock lock(mutex_);
    process_.write_line(line);
    return process_.read_line(kTimeoutSeconds);
  }

  std::string command_;
  mutable std::mutex mutex_;
  mutable Process process_;
};

}  // namespace

std::unique_ptr<Predictor> make_outside_predictor(const std::string& command) {
  return std::make_unique<OutsidePredictor>(command);
}

}  // namespace hunch
