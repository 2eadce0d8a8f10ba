#include "sweep/reproduction/step_cost.h"

#include <numeric>

#include "report/axis.h"
#include "util/progress.h"

namespace hunch {
namespace {

/// A round figure for what one recent GPU sustains in bf16.
constexpr double kGpuTflops = 100;

/// The command that estimates a run, with those of the run's flags that bear on its cost.
std::vector<std::string> estimating_command(const RecipeStep& step) {
  const bool given = !step.cost.empty();
  std::vector<std::string> words = {"model", "info"};
  bool kept = given;
  for (const std::string_view word : split_words(given ? step.cost : step.command)) {
    if (!given && word.starts_with('-'))
      kept = word == "--preset" || word == "--set" || word == "--steps";
    if (kept) words.emplace_back(word);
  }
  if (std::ranges::count(words, "--preset") == 0) fail("it needs --preset, or a `cost` with one");
  return words;
}

}  // namespace

StepCost cost_of(const RecipeStep& step, const Commands& commands, int threads) {
  if (step.trains()) {
    const Json info = commands.run(estimating_command(step));
    const Json& run = info["run_estimate"];
    return {run["seconds"], info["parameters"], run["positions"], run["flops"]};
  }
  const double alone = std::accumulate(step.seconds.begin(), step.seconds.end(),
                                       step.seconds.empty() ? 0.0 : 1.0, std::multiplies());
  return {.seconds = alone / threads, .downloads = step.command.starts_with("data download")};
}

Json total_cost(std::span<const StepCost> costs, int threads) {
  double training = 0;
  double other = 0;
  double positions = 0;
  double flops = 0;
  for (const StepCost& cost : costs) {
    (cost.flops > 0 ? training : other) += cost.seconds;
    positions += cost.positions;
    flops += cost.flops;
  }
  return {{"steps", costs.size()},
          {"runs", std::ranges::count_if(costs, [](const auto& cost) { return cost.flops > 0; })},
          {"downloads", std::ranges::count(costs, true, &StepCost::downloads)},
          {"positions", positions},
          {"flops", flops},
          {"threads", threads},
          {"training_seconds", training},
          {"other_seconds", other},
          {"seconds", training + other}};
}

std::string cost_in_words(const Json& total) {
  std::string text = fmt::format(
      "{} steps are to be done, in about {} on {} thread(s) of this processor.\n"
      "Training: {} runs on {} positions, in about {}. Its {} operations take {} on a GPU that "
      "sustains {} TFLOP/s.\nLabelling and measuring: about {}.",
      to_text(total["steps"]), format_duration(total["seconds"]), to_text(total["threads"]),
      to_text(total["runs"]), short_number(total["positions"]),
      format_duration(total["training_seconds"]), short_number(total["flops"]),
      format_duration(total["flops"].get<double>() / (1e12 * kGpuTflops)), kGpuTflops,
      format_duration(total["other_seconds"]));
  if (total["downloads"] > 0) {
    text += fmt::format(
        "\nBesides that, {} download(s) from Lichess, which --data and --puzzles replace.",
        to_text(total["downloads"]));
  }
  return text;
}

}  // namespace hunch
