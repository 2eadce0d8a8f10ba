#include <fmt/ranges.h>

#include <iostream>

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
  Detail detail;
  bool batch = false;
  bool json = false;
};

void add_flags(CLI::App& command, PredictFlags& options) {
  add_request_flags(command, options.request);
  add_model_flags(command, options.model);
  command
      .add_option("--threads", options.model.options.threads,
                  "That share a position of a large model")
      ->check(within({1, 4096}))
      ->capture_default_str();
  command.add_option("--top", options.detail.top, "Give only this many moves")
      ->check(within({1, 1000}));
  command.add_flag("--embedding", options.detail.embedding, "Also give the position's embedding");
  command.add_flag("--batch", options.batch,
                   "Answer JSON Lines from stdin; other flags become their defaults");
  add_json_flag(command, options.json);
}

Json answer_line(const Predictor& predictor, const Line& line, const PredictFlags& options) {
  Json given;
  try {
    check_length(line);
    given = parse_json(to_utf8(line.text));
    if (given.is_object()) {
      for (const auto& [key, value] : options.request.items()) given.emplace(key, Json(value));
    }
    return Question(given).ask(predictor, options.detail);
  } catch (const Error& error) {
    return write_refusal(given, error);
  }
}

void run(const PredictFlags& options) {
  const Request request = read_request(options.request);
  const auto predictor = open_predictor(options.model);
  if (options.batch) {
    std::ios::sync_with_stdio(false);
    while (const auto line = read_line(std::cin))
      print_json(answer_line(*predictor, *line, options));
    return;
  }

  if (options.json) {
    print_json(Question(options.request).ask(*predictor, options.detail));
    return;
  }
  Prediction prediction = predictor->predict(request.game, request.context);
  options.detail.trim(prediction);
  const Position& position = request.game.position();
  print(fmt::format(
      "{} to move{}; model {}\n", color_name(position.turn()),
      predictor->engine_trained() ? "" : fmt::format(", rated {}", *request.context.elo),
      predictor->name()));
  if (const auto outcome = request.game.outcome(true)) print(describe_outcome(*outcome) + '\n');
  print(draw_prediction(position, prediction));
  if (options.detail.embedding)
    print(fmt::format("\nembedding {:.4f}\n", fmt::join(prediction.embedding, " ")));
}

}  // namespace

void add_predict_command(CLI::App& app) {
  add_command<PredictFlags>(app, "predict", "What would people play here?", add_flags, run);
}

}  // namespace hunch
