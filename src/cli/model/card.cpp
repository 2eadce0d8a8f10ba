// A model card for the Hugging Face hub, from what a model's file knows.
#include <fmt/ranges.h>

#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "model/network.h"
#include "play/policy_report.h"
#include "util/progress.h"
#include "util/unicode.h"

namespace hunch {
namespace {

struct CardFlags {
  std::string model{kDefaultModel};
  std::string name;
  std::string license;
  fs::path output = "-";
  bool overwrite = false;
};

void add_flags(CLI::App& command, CardFlags& options) {
  add_model_flag(command, options.model);
  command.add_option("--name", options.name, "Its title (default: the name of its file or folder)");
  command.add_option("--license", options.license, "The hub's name for its licence, such as mit");
  command.add_option("-o,--output", options.output,
                     "The file to write, such as README.md (default: stdout)");
  add_overwrite_flag(command, options.overwrite);
}

/// Names from a file stay text, on one line.
std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_[]<>|#&!~:$@").find(c) != std::string_view::npos) escaped += '\\';
    escaped += is_space(c) ? ' ' : c;
  }
  return escaped;
}

std::string card_cell(const Json& value) {
  if (value.is_number_float()) return fmt::format("{:.4g}", value.get<double>());
  if (value.is_number() && value >= 0) return with_commas(value.get<uint64_t>());
  if (!value.is_array())
    return value.is_null()
               ? ""
               : markdown_text(value.is_string() ? value.get<std::string>() : to_text(value));
  std::vector<std::string> cells;
  for (const Json& item : value) cells.push_back(card_cell(item));
  return fmt::to_string(fmt::join(cells, ", "));
}

/// The first comes first.
std::vector<Json> stages_of(Json training) {
  std::vector<Json> stages;
  while (training.is_object() && training.contains("steps")) {
    stages.insert(stages.begin(), training);
    training = training.value("/from/training"_json_pointer, Json());
  }
  return stages;
}

/// JSON's strings and lists are YAML's too.
std::string front_matter(const Model& model, const CardFlags& options) {
  const Json tags = {"chess", "hunch",
                     model.spec.engine_trained ? "engine-distillation" : "human-move-prediction"};
  const bool built_in = model.path.empty();
  const std::string license = options.license.empty() && built_in ? "mit" : options.license;
  return fmt::format("---\n{}library_name: hunch\ntags: {}\n---\n",
                     license.empty() ? "" : "license: " + to_text(license) + '\n', to_text(tags));
}

std::string training_section(const Model& model) {
  const std::vector<Json> stages = stages_of(model.training);
  if (stages.empty()) return "The file has no record of training by Hunch.\n";
  std::string text =
      "| Stage | Games from | Games | Positions learnt from | Time | Finished "
      "|\n|---|---|---|---|---|---|\n";
  for (size_t i = 0; i < stages.size(); ++i) {
    const auto at = [&](const char* key) { return stages[i].value(key, Json()); };
    text += fmt::format("| {} | {} | {} | {} | {} | {} |\n", i + 1, card_cell(at("sources")),
                        card_cell(at("games")), card_cell(at("positions")),
                        at("seconds").is_number() ? format_duration(at("seconds")) : "",
                        at("finished") == true ? "yes" : "no");
  }
  const Json validation = model.training.value("validation", Json::object());
  if (validation.empty()) return text;
  text +=
      "\nOn the games that the last stage held out, which is no independent test:\n\n| Figure | "
      "Value |\n|---|---|\n";
  for (const auto& [key, value] : validation.items())
    text += fmt::format("| {} | {} |\n", markdown_text(key), card_cell(value));
  return text;
}

std::string card_of(const Model& model, const CardFlags& options) {
  fs::path path = model.path.empty() ? fs::path(options.model) : model.path;
  if (!path.has_filename() || path.filename() == kModelFileName) path = path.parent_path();
  const ModelSpec& spec = model.spec;
  const Graph graph = build_network(spec, *make_encoder(spec));
  Json settings = {{"model", write_settings(spec)}};
  if (const Json recipe = model.training.value("config", Json()); recipe.is_object())
    settings.update(recipe);
  return fmt::format(
      "{}\n# {}\n\nA chess network that plays without search, made for the toolkit Hunch. {}\n\n"
      "| | |\n|---|---|\n| Parameters | {} |\n| Encoder and trunk | {} and {}, {} wide and {} deep "
      "|\n"
      "| Default precision | {} |\n| Move policy | {} |\n| Identity | {} |\n\n"
      "## Using it\n\n```sh\nhunch predict --model model.safetensors --moves \"e4 e5\"\n"
      "hunch eval moves games.pgn --model model.safetensors\n```\n\n"
      "```python\nimport hunch\n\nhunch.load(\"model.safetensors\").predict(moves=\"e4 "
      "e5\")\n```\n\n"
      "## Training\n\n{}\n## Settings\n\n```json\n{}\n```\n",
      front_matter(model, options),
      markdown_text(options.name.empty() ? path.stem().string() : options.name),
      spec.engine_trained ? "It aims for the move that an engine would play."
                          : "It gives the chance that a person plays each legal move.",
      with_commas(graph.parameter_count()), markdown_text(spec.encoder), markdown_text(spec.trunk),
      spec.width, spec.depth, kPrecisionNames[static_cast<size_t>(model.precision)],
      markdown_text(report_policy(model.move_policy()).summary), model.identity(),
      training_section(model), to_text(settings, 2));
}

void run(const CardFlags& options) {
  OutputFiles outputs(options.overwrite, {options.model});
  AtomicFile* file = options.output == "-" ? nullptr : &outputs.claim(options.output);
  const std::string card = card_of(load_model(options.model), options);
  file == nullptr ? print(card) : file->finish_with(card);
}

}  // namespace

void add_card_command(CLI::App& model) {
  add_command<CardFlags>(model, "card", "Write a model card for Hugging Face", add_flags, run);
}

}  // namespace hunch
