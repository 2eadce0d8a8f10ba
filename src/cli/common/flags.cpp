#include "cli/common/flags.h"

#include <fmt/ranges.h>

#include "train/cluster.h"

namespace hunch {

namespace {

/// A flag that takes one of `names`, which are those of an enum's values.
template <class Enum>
void add_choice(CLI::App& command, const std::string& flag, std::span<const std::string_view> names,
                std::optional<Enum>& value, const std::string& help) {
  const auto set = [&value, flag, names](const std::string& name) {
    value = static_cast<Enum>(index_of_name(flag, name, names));
  };
  command.add_option_function<std::string>(flag, set, help)
      ->transform(one_of({names.begin(), names.end()}));
}

template <class T>
void add_request_flag(CLI::App& command, Json& request, const std::string& key,
                      const std::string& help) {
  std::string flag = "--" + key;
  std::ranges::replace(flag, '_', '-');
  command.add_option_function<T>(
      flag, [&request, key](const T& value) { request[key] = value; }, help);
}

}  // namespace

std::vector<int> read_ratings(std::string text) {
  // A comma after one digit parts the thousands.
  if (text.size() == 5 && text[1] == ',') text.erase(1, 1);
  std::ranges::replace(text, ',', ' ');
  std::vector<int> ratings;
  for (const std::string_view word : split_words(text)) {
    const auto rating = parse_number<int>(word);
    if (!rating) throw CLI::ValidationError("--elo", quote(word) + " is not a whole number");
    ratings.push_back(*rating);
  }
  return ratings;
}

CLI::Validator within(Range range) {
  const auto check = [range](const std::string& text) -> std::string {
    const auto value = parse_number<double>(text);
    if (value && *value >= range.min && *value <= range.max) return "";
    return fmt::format("{} is not a number from {} to {}", quote(text), range.min, range.max);
  };
  return {check, ""};
}

CLI::Validator one_of(const std::vector<std::string_view>& names) {
  const auto choose = [names](std::string& text) -> std::string {
    text = to_lower(text);
    if (std::ranges::find(names, text) != names.end()) return "";
    return fmt::format("unknown value {}; {}", quote(text), suggest(text, names));
  };
  return {choose, fmt::format("{{{}}}", fmt::join(names, ","))};
}

void add_ratings_flag(CLI::App& command, std::vector<int>& ratings, const std::string& help) {
  const auto set_ratings = [&ratings](const std::string& text) {
    constexpr size_t kMost = 32;
    ratings = read_ratings(text);
    const auto is_rating = [](int elo) { return elo >= 1 && elo <= kHighestRating; };
    if (ratings.empty() || ratings.size() > kMost || !std::ranges::all_of(ratings, is_rating)) {
      throw CLI::ValidationError(
          "--elo", fmt::format("give up to {} ratings from 1 to {}", kMost, kHighestRating));
    }
  };
  command.add_option_function<std::string>("--elo", set_ratings, help)->type_name("RATING");
}

void add_json_flag(CLI::App& command, bool& json) {
  command.add_flag("--json", json, "Print one JSON value and nothing else");
}

void add_threads_flag(CLI::App& command, int& threads) {
  command.add_option("--threads", threads, "Threads to use (default: every core)")
      ->check(within({1, 4096}));
}

void add_model_flag(CLI::App& command, std::string& model) {
  command.add_option("--model", model, "A built-in model, a model file or a run folder")
      ->capture_default_str();
}

void add_model_flags(CLI::App& command, ModelChoice& choice) {
  add_model_flag(command, choice.model);
  add_precision_flag(command, choice.options);
  add_choice(command, "--result", kOwnResultNames, choice.options.result,
             "The ending that a Chess GPT plays towards (default: win)");
}

void add_precision_flag(CLI::App& command, PredictorOptions& options) {
  add_choice(command, "--precision", kPrecisionNames, options.precision,
             "Of the matrix products (default: as the model file says)");
  const auto use_device = [&options](const std::string& device) {
    if (equals_ignoring_case(device, "cpu")) return;
    options.device = device;
    options.make_executor = cluster().executors_on(device, options.precision);
  };
  // CLI11 runs these in the order that they were added, so the precision is known by then.
  command.add_option_function<std::string>(
      "--device", use_device, "cpu (the default), or cuda or cuda:N, which run in f16");
}

void add_line_flags(CLI::App& command, Json& request) {
  add_request_flag<std::string>(command, request, "fen", "The position (default: the start)");
  add_request_flag<std::string>(command, request, "moves",
                                "Moves played from there, in SAN or UCI: \"e4 e5\"");
}

void add_request_flags(CLI::App& command, Json& request) {
  add_line_flags(command, request);
  const auto set_ratings = [&request](const std::string& text) {
    const std::vector<int> ratings = read_ratings(text);
    request["elo"] = ratings.size() == 1 ? Json(ratings[0]) : Json(ratings);
  };
  command
      .add_option_function<std::string>("--elo", set_ratings,
                                        "The Lichess rating of the side to move (default: 1500). "
                                        "`predict` also takes several, as in 1000,1500")
      ->type_name("RATING");
  add_request_flag<int>(command, request, "opponent_elo", "Default: the same");
  add_request_flag<std::string>(command, request, "time_control", "In seconds, as in 180+2");
  add_request_flag<double>(command, request, "clock", "Seconds left for the side to move");
  add_request_flag<double>(command, request, "opponent_clock", "Seconds left for the other side");
}

void add_lichess_url_flag(CLI::App& command, const std::string& names, std::string& url) {
  command.add_option(names, url, "Lichess's address")
      ->envname("HUNCH_LICHESS_URL")
      ->capture_default_str();
}

void add_overwrite_flag(CLI::App& command, bool& overwrite) {
  command.add_flag("--overwrite", overwrite, "Replace a file that is already there");
}

void add_temperature_flag(CLI::App& command, Sampling& sampling) {
  command
      .add_option("--temperature", sampling.temperature,
                  "Below 1 favours likely moves; 0 plays the likeliest (default: 1, or 0 if "
                  "engine-trained)")
      ->check(within({0, 100}));
}

void add_sampling_flags(CLI::App& command, Sampling& sampling, std::optional<uint64_t>& seed) {
  add_temperature_flag(command, sampling);
  command
      .add_option("--top-p", sampling.top_p,
                  "Play only the likeliest moves that reach this probability")
      ->check(within({0, 1}))
      ->capture_default_str();
  command.add_option("--seed", seed, "Repeat the same choices (default: a fresh seed)")
      ->check(within({}));
}

}  // namespace hunch
