#include "cli/flags.h"

namespace hunch {

CLI::Validator within(Range range) {
  const auto check = [range](const std::string& text) -> std::string {
    const auto value = parse_number<double>(text);
    if (value && *value >= range.min && *value <= range.max) return "";
    return fmt::format("{} is not a number from {} to {}", quote(text), range.min, range.max);
  };
  return {check, ""};
}

void add_json_flag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print one JSON value and nothing else");
}

void add_threads_flag(CLI::App& command, int& threads) {
  command.add_option("--threads", threads, "Threads to use (default: every core)")
      ->check(within({1, 4096}));
}

void add_model_flags(CLI::App& command, ModelChoice& choice) {
  command.add_option("--model", choice.model, "A built-in model, a model file or a run folder")
      ->capture_default_str();
  add_precision_flag(command, choice.precision);
}

void add_precision_flag(CLI::App& command, std::string& precision) {
  command.add_option("--precision", precision, "Of the runtime's arithmetic")
      ->check(CLI::IsMember({"fp32", "bf16", "int8"}))
      ->capture_default_str();
}

void add_overwrite_flag(CLI::App& command, bool& overwrite) {
  command.add_flag("--overwrite", overwrite, "Replace a file that is already there");
}

void check_output(const fs::path& path, bool overwrite) {
  if (fs::exists(path) && !fs::is_regular_file(path)) fail("{} is not a plain file", path.string());
  if (fs::exists(path) && !overwrite)
    fail("{} already exists; add --overwrite to replace it", path.string());
  const AtomicFile trial(path);
}

void add_sampling_flags(CLI::App& command, Sampling& sampling, std::optional<uint64_t>& seed) {
  command
      .add_option("--temperature", sampling.temperature,
                  "Below 1 favours likely moves; 0 plays the likeliest (default: 1, or 0 if "
                  "engine-trained)")
      ->check(within({0, 100}));
  command
      .add_option("--top-p", sampling.top_p,
                  "Play only the likeliest moves that reach this probability")
      ->check(within({0, 1}))
      ->capture_default_str();
  command.add_option("--seed", seed, "Repeat the same choices (default: a fresh seed)")
      ->check(within({}));
}

}  // namespace hunch
