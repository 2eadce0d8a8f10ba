// Flags that several commands share.
#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <string>

#include "cli/common/output_files.h"
#include "play/policy.h"
#include "play/sampling.h"
#include "util/settings.h"

namespace hunch {

/// Adds a command whose flags fill an `Options`, which lives as long as the program does.
template <class Options>
CLI::App& add_command(CLI::App& parent, const std::string& name, const std::string& help,
                      void (*add_flags)(CLI::App&, Options&), void (*run)(const Options&)) {
  const auto options = std::make_shared<Options>();
  CLI::App& command = *parent.add_subcommand(name, help);
  add_flags(command, *options);
  command.callback([options, run] { run(*options); });
  return command;
}

/// Accepts finite numbers within `range`. CLI11's own check lets NaN through.
CLI::Validator within(Range range);

/// A transform that accepts `names`, which are in lower case, in any case.
CLI::Validator one_of(const std::vector<std::string_view>& names);

/// One rating, or several between commas.
std::vector<int> read_ratings(std::string text);

/// --elo, for one rating or several.
void add_ratings_flag(CLI::App& command, std::vector<int>& ratings, const std::string& help);

void add_temperature_flag(CLI::App& command, Sampling& sampling);
void add_json_flag(CLI::App& command, bool& json);
void add_threads_flag(CLI::App& command, int& threads);
/// --precision and --device.
void add_precision_flag(CLI::App& command, PredictorOptions& options);
void add_model_flag(CLI::App& command, std::string& model);
/// --model, --precision, --device and --result.
void add_model_flags(CLI::App& command, ModelChoice& choice);
void add_sampling_flags(CLI::App& command, Sampling& sampling, std::optional<uint64_t>& seed);

/// --fen and --moves, as keys of `request`.
void add_line_flags(CLI::App& command, Json& request);

/// The position and its context. `request` gets them as a line of `predict --batch` has them.
void add_request_flags(CLI::App& command, Json& request);

void add_lichess_url_flag(CLI::App& command, const std::string& names, std::string& url);

void add_overwrite_flag(CLI::App& command, bool& overwrite);

/// A flag for each field: min_elo becomes --min-elo, and a true-by-default bots becomes --no-bots.
template <Settings T>
void add_settings_flags(CLI::App& command, T& settings, const std::string& group) {
  settings.fields([&]<class F>(std::string key, F& value, const char* help, Range range = {}) {
    std::ranges::replace(key, '_', '-');
    CLI::Option* option = nullptr;
    if constexpr (std::is_same_v<F, bool>) {
      option =
          command.add_flag(value ? fmt::format("--{0},!--no-{0}", key) : "--" + key, value, help);
    } else {
      option = command.add_option("--" + key, value, help);
    }
    if constexpr (std::is_same_v<F, int> || std::is_same_v<F, double>) option->check(within(range));
    if constexpr (std::is_same_v<F, std::vector<std::string>>)
      option->delimiter(',')->allow_extra_args(false);
    option->group(group);
  });
}

}  // namespace hunch
