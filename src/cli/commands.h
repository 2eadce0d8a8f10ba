// Each command adds itself to the program from a file of its own.
#pragma once

#include <CLI/CLI.hpp>

namespace hunch {

void add_bench_command(CLI::App& app);
void add_calibrate_command(CLI::App& model);
void add_card_command(CLI::App& model);
void add_completions_command(CLI::App& app);
void add_convert_commands(CLI::App& model);
void add_data_commands(CLI::App& app);
void add_difficulty_command(CLI::App& app);
void add_difficulty_measurement(CLI::App& eval);
void add_download_command(CLI::App& data);
void add_endings_command(CLI::App& data);
void add_eval_commands(CLI::App& app);
void add_export_command(CLI::App& data);
void add_games_measurement(CLI::App& eval);
void add_label_command(CLI::App& data);
void add_lichess_command(CLI::App& app);
void add_match_command(CLI::App& eval);
void add_model_commands(CLI::App& app);
void add_perft_command(CLI::App& app);
void add_play_command(CLI::App& app);
void add_policy_command(CLI::App& model);
void add_precision_command(CLI::App& model);
void add_predict_command(CLI::App& app);
void add_report_command(CLI::App& app);
void add_reproduce_command(CLI::App& app);
void add_review_command(CLI::App& app);
void add_sample_command(CLI::App& data);
void add_serve_command(CLI::App& app);
void add_sweep_command(CLI::App& app);
void add_train_command(CLI::App& app);
void add_uci_command(CLI::App& app);

/// The program's arguments, without its name.
std::vector<std::string>& program_arguments();

/// What `hunch` does when given no command.
void run_default_command();

}  // namespace hunch
