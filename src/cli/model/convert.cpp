// Models in and out: `model import`, `model export` and `model encode`.
#include "chess/notation.h"
#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "convert/import.h"
#include "convert/onnx.h"
#include "model/network.h"
#include "net/hub.h"
#include "predict/protocol.h"
#include "util/progress.h"

namespace hunch {
namespace {

struct ConvertFlags {
  std::vector<fs::path> files;
  std::vector<int> ratings;
  std::string model{kDefaultModel};
  Json request = Json::object();
  fs::path output;
  bool fused = false;
  bool overwrite = false;
  bool json = false;
};

void add_output_flags(CLI::App& command, ConvertFlags& options, const std::string& help) {
  command.add_option("-o,--output", options.output, help)->required();
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
}

void add_import_flags(CLI::App& command, ConvertFlags& options) {
  command
      .add_option(
          "files", options.files,
          "Maia-1 nets (.pb.gz), or one Maia-3 checkpoint (.pt): files, or hf:OWNER/NAME[/FILE]")
      ->required();
  command
      .add_option("--ratings", options.ratings,
                  "Of several Maia-1 nets, as in 1100,1500 (default: as their names say)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(within({0, kHighestRating}));
  add_output_flags(command, options, "The model file to write");
}

void add_export_flags(CLI::App& command, ConvertFlags& options) {
  add_model_flag(command, options.model);
  command.add_flag("--fused", options.fused,
                   "Use ONNX Runtime's own attention, which other runtimes lack");
  add_output_flags(command, options, "The file to write. Further graphs go beside it");
}

void add_encode_flags(CLI::App& command, ConvertFlags& options) {
  add_model_flag(command, options.model);
  add_request_flags(command, options.request);
  command.add_option_function<std::string>(
      "--result", [&](const std::string& result) { options.request["result"] = result; },
      "The ending that a Chess GPT plays towards: win (the default), draw or loss");
  add_json_flag(command, options.json);
}

fs::path on_this_machine(const fs::path& given) {
  constexpr std::array<std::string_view, 5> kEndings = {".pt", ".pth", ".pb.gz", ".pb",
                                                        ".safetensors"};
  return given.string().starts_with(kHubPrefix) ? fetch_from_hub(given.string(), kEndings) : given;
}

void run_import(const ConvertFlags& options) {
  OutputFiles outputs(options.overwrite, options.files);
  AtomicFile& output = outputs.claim(options.output);
  std::vector<fs::path> files(options.files.size());
  std::ranges::transform(options.files, files.begin(), on_this_machine);
  const Model model = import_model(files, options.ratings);
  output.finish_with(model_bytes(model));
  note("imported weights keep the licence of the project that made them");
  Json report = {
      {"model", options.output.string()},
      {"kind", model.spec.encoder},
      {"parameters", build_network(model.spec, *make_encoder(model.spec)).parameter_count()}};
  if (!model.ratings.empty()) report["ratings"] = model.ratings;
  print_report(report, options.json);
}

/// What sets a net's file apart from those of the model's other nets.
std::string net_suffix(const Model& model, size_t net) {
  return model.ratings.empty() ? "" : fmt::format("-{}", model.ratings[net]);
}

void run_export(const ConvertFlags& options) {
  const Model model = load_model(options.model);
  const auto encoder = make_encoder(model.spec);
  std::vector<std::pair<std::string, Graph>> graphs = {
      {"", build_network(model.spec, *encoder).for_play()}};
  if (encoder->reads_whole_game())
    graphs.emplace_back("-step", build_step_network(model.spec, *encoder));
  const auto path_of = [&](size_t net, const std::string& suffix) {
    return fs::path(options.output)
        .replace_filename(options.output.stem().string() + net_suffix(model, net) + suffix +
                          options.output.extension().string());
  };
  OutputFiles outputs(options.overwrite, {options.model});
  std::vector<AtomicFile*> claimed;
  for (size_t net = 0; net < model.net_count(); ++net) {
    for (const auto& [suffix, graph] : graphs)
      claimed.push_back(&outputs.claim(path_of(net, suffix)));
  }

  const OnnxOptions onnx = {
      options.fused,
      {{"identity", model.identity()}, {"spec", to_text(write_settings(model.spec))}}};
  Json files = Json::array();
  for (size_t net = 0; net < model.net_count(); ++net) {
    const Tensors weights = model.net_weights(net);
    for (const auto& [suffix, graph] : graphs) {
      claimed[files.size()]->finish_with(to_onnx(graph, weights, onnx));
      files.push_back(path_of(net, suffix).string());
    }
  }
  print_report({{"files", files}}, options.json);
}

void run_encode(const ConvertFlags& options) {
  const auto [game, context] = read_request(options.request);
  const Model model = load_model(options.model);
  const auto encoder = make_encoder(model.spec);
  const MoveList moves(game.position());
  if (moves.empty()) fail("there is no legal move in {}", game.position().fen());
  Batch batch;
  encoder->append(game, model.spec.engine_trained ? Context{} : context, moves, batch);

  Json answer = {{"fen", game.position().fen()}};
  if (!model.ratings.empty()) answer["net"] = model.ratings[net_for(model.ratings, context.elo)];
  for (const Move move : moves) answer["moves"].push_back(to_uci(move));
  const Graph graph = build_network(model.spec, *encoder).for_play();
  for (size_t i = 0; i < graph.inputs().size(); ++i) {
    const InputSpec& input = graph.inputs()[i];
    if (!graph.is_read(graph.input(input.name))) continue;
    answer["inputs"][input.name] = {
        {"dtype", input.integer ? "int32" : "float32"},
        {"shape", resolve(input.shape, batch.sizes)},
        {"data", input.integer ? Json(batch.columns[i].ints) : Json(batch.columns[i].floats)}};
  }
  print_json(answer);
}

}  // namespace

void add_convert_commands(CLI::App& model) {
  add_command<ConvertFlags>(model, "import", "Make a model of Maia-1 or Maia-3 weights",
                            add_import_flags, run_import);
  add_command<ConvertFlags>(model, "export", "Write a model as ONNX", add_export_flags, run_export);
  add_command<ConvertFlags>(model, "encode", "A position's input tensors and move order, as JSON",
                            add_encode_flags, run_encode);
}

}  // namespace hunch
