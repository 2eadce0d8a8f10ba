#include <fmt/ranges.h>

#include <iostream>
#include <map>

#include "chess/notation.h"
#include "cli/commands.h"
#include "cli/common/display.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "predict/question.h"
#include "util/io/line_reader.h"

namespace hunch {
namespace {

struct PredictFlags {
  ModelChoice model;
  Json request = Json::object();  ///< The flags, as a batch line would give them.
  bool batch = false;
  bool json = false;
};

void add_flags(CLI::App& command, PredictFlags& options) {
  Json& request = options.request;
  add_request_flags(command, request);
  add_model_flags(command, options.model);
  command
      .add_option("--threads", options.model.options.threads,
                  "That share a position of a large model")
      ->check(within({1, 4096}))
      ->capture_default_str();
  command
      .add_option_function<int>(
          "--top", [&](int top) { request["top"] = top; }, "Give only this many moves")
      ->check(within({1, 1000}));
  command.add_flag_callback(
      "--embedding", [&] { request["embedding"] = true; }, "Also give the position's embedding");
  command.add_flag("--batch", options.batch,
                   "Answer JSON Lines from stdin; other flags become their defaults");
  add_json_flag(command, options.json);
}

/// Answers the lines of a batch, and opens each model that they name once.
class BatchAnswerer {
 public:
  explicit BatchAnswerer(const PredictFlags& options) : options_(options) { model({}); }

  Json answer(const Line& line) {
    Json given;
    try {
      check_length(line);
      // A line of UTF-16 cannot be told from the next, so it is left for the parser to refuse.
      const bool wide = line.text.find('\0') != std::string::npos;
      given = parse_json(wide ? line.text : to_utf8(line.text, "a line"));
      if (given.is_object()) {
        for (const auto& [key, value] : options_.request.items()) given.emplace(key, Json(value));
      }
      const Question question(given);
      return question.ask(model(question.model()));
    } catch (const Error& error) {
      return write_refusal(given, error);
    }
  }

 private:
  const Predictor& model(const std::optional<std::string>& asked) {
    constexpr size_t kMostOpen = 16;
    const std::string name = asked.value_or(options_.model.model);
    if (!open_.contains(name)) {
      auto predictor = open_predictor({name, options_.model.options});
      if (open_.size() == kMostOpen) open_.clear();
      open_[name] = std::move(predictor);
    }
    return *open_[name];
  }

  const PredictFlags& options_;
  std::map<std::string, std::unique_ptr<Predictor>> open_;
};

void print_prediction(const Predictor& predictor, const Question& question, const Query& query) {
  Prediction prediction = predictor.predict(question.game(), query.context);
  question.trim(prediction);
  const Position& position = question.game().position();
  print(fmt::format("{} to move{}; model {}\n", color_name(position.turn()),
                    predictor.engine_trained() ? "" : fmt::format(", rated {}", *query.context.elo),
                    predictor.name()));
  if (const auto outcome = question.game().outcome(true)) print(describe_outcome(*outcome) + '\n');
  print(draw_prediction(position, prediction));
  if (!prediction.embedding.empty())
    print(fmt::format("\nembedding {:.4f}\n", fmt::join(prediction.embedding, " ")));
}

void run(const PredictFlags& options) {
  const Question question(options.request);
  if (options.batch) {
    BatchAnswerer answerer(options);
    std::ios::sync_with_stdio(false);
    while (const auto line = read_line(std::cin)) {
      if (line->too_long || !trim(line->text).empty()) print_json(answerer.answer(*line));
    }
    return;
  }

  const auto predictor = open_predictor(options.model);
  if (options.json) {
    print_json(question.ask(*predictor));
    return;
  }
  const char* gap = "";
  for (const Query& query : question.queries()) {
    print(std::exchange(gap, "\n"));
    print_prediction(*predictor, question, query);
  }
}

}  // namespace

void add_predict_command(CLI::App& app) {
  add_command<PredictFlags>(app, "predict", "What would people play here?", add_flags, run);
}

}  // namespace hunch
