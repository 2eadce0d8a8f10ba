#include <fmt/ranges.h>

#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "predict/protocol.h"
#include "report/table.h"
#include "review/engine_judge.h"
#include "service/service.h"
#include "util/os/system.h"

namespace hunch {
namespace {

struct DifficultyFlags {
  Json request = {{"elo", {800, 1200, 1600, 2000, 2400}}};
  JudgeSettings judge;
  bool json = false;
};

void add_flags(CLI::App& command, DifficultyFlags& options) {
  add_line_flags(command, options.request);
  command.add_option_function<std::string>(
      "--solution", [&](const std::string& moves) { options.request["solution"] = moves; },
      "The moves to find, with the replies between them (default: the best move)");
  command
      .add_option_function<std::string>(
          "--elo", [&](const std::string& text) { options.request["elo"] = read_ratings(text); },
          "The solver's puzzle rating, or several, as in 1000,1500")
      ->type_name("RATING");
  add_json_flag(command, options.json);
  add_settings_flags(command, options.judge, "Judging");
}

void run(const DifficultyFlags& options) {
  const auto human = open_predictor({std::string(kDefaultModel)});
  const auto strong = open_predictor({std::string(kStrongModel)});
  const auto by_model = make_model_judge(*strong);
  const auto engine =
      options.request.contains("solution") ? nullptr : open_engine_judge(options.judge);
  const Service service{{{std::string(kDefaultModel), human.get(), true},
                         {std::string(kStrongModel), strong.get(), true}},
                        *human,
                        *by_model,
                        engine.get(),
                        kAnyLength,
                        fresh_seed};
  const Json answer = service.difficulty(options.request, one_by_one);
  if (options.json) {
    print_json(answer);
    return;
  }
  Table table{{{"Puzzle rating", "Finds it"}}};
  for (const Json& row : answer["by_elo"])
    table.rows.push_back(
        {to_text(row["elo"]), fmt::format("{:.0f}%", 100 * row["chance"].get<double>())});
  print(fmt::format("{}{} is rated about {}, with a usual error of {}.\n\n{}",
                    fmt::join(answer["solution"].get<std::vector<std::string>>(), " "),
                    answer["judge"].is_null()
                        ? ""
                        : ", the choice of " + answer["judge"].get<std::string>() + ",",
                    to_text(answer["rating"]), to_text(answer["error"]), table.to_text()));
}

}  // namespace

void add_difficulty_command(CLI::App& app) {
  add_command<DifficultyFlags>(app, "difficulty",
                               "How hard is a puzzle, or a position's best move?", add_flags, run);
}

}  // namespace hunch
