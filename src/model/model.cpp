#include "model/model.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "model/network.h"
#include "util/embedded.h"
#include "util/hash.h"

namespace hunch {
namespace {

constexpr FileFormat kFormat = {"hunch-model", 2};
/// Only halved weights need the later version, so an earlier Hunch still opens all other models.
constexpr FileFormat kFormatOfWholeWeights = {kFormat.name, 1};

std::vector<int> parse_ratings(const std::string& text) {
  std::vector<int> ratings;
  for (const std::string_view word : split_words(text)) {
    const auto rating = parse_number<int>(word);
    if (!rating || (!ratings.empty() && *rating <= ratings.back()))
      fail("it is damaged: its ratings are {}", quote(text));
    ratings.push_back(*rating);
  }
  return ratings;
}

/// Without the parts' keys that are at their defaults, so that a build which lacks a family still
/// opens the models that do not use it.
Json stored_spec(const ModelSpec& spec) {
  Json stored = write_settings(spec);
  const Json usual = write_settings(ModelSpec{});
  for (const PartSetting& setting : model_part_settings()) {
    if (stored[setting.key] == usual[setting.key]) stored.erase(setting.key);
  }
  return stored;
}

std::optional<MovePolicy> read_move_policy(const TensorFile& file) {
  std::optional<Calibration> calibration;
  if (file.metadata.contains("calibration"))
    calibration = Calibration::from_json(parse_json(file.field("calibration")));
  if (file.metadata.contains("move_policy"))
    return MovePolicy::from_json(parse_json(file.field("move_policy")), std::move(calibration));
  if (!calibration) return std::nullopt;
  // A calibration that was stored without a policy had these steps, and the `strong` that Hunch
  // shipped then. This stays as it is when `strong` changes.
  return MovePolicy{.calibration = calibration,
                    .draw_rule = DrawRule::ByRating,
                    .lone_king = true,
                    .helper = HelperId{"strong", "a5095640f869f61b"}};
}

}  // namespace

Model parse_model(std::string_view bytes, const std::string& name) {
  try {
    TensorFile file = deserialize(bytes, kFormat);
    Model model{.spec = {},
                .weights = std::move(file.tensors),
                .training = parse_json(file.field("training"))};
    if (!model.training.is_object()) fail("it is damaged: its record of training is no table");
    read_settings(parse_json(file.field("spec")), model.spec, "model.");
    model.halved = file.halved;
    model.stored_policy = read_move_policy(file);
    model.move_policy().check(model.spec.engine_trained);
    for (auto& [key, sketch] : file.blobs) model.game_sketches.push_back(std::move(sketch));
    if (file.metadata.contains("ratings")) model.ratings = parse_ratings(file.field("ratings"));
    if (file.metadata.contains("precision"))
      model.precision = static_cast<Precision>(
          index_of_name("precision", file.field("precision"), kPrecisionNames));
    if (file.metadata.contains("precision_trial"))
      model.precision_trial = parse_json(file.field("precision_trial"));
    check_weights(model);
    return model;
  } catch (const Error& error) {
    fail("cannot load the model {}: {}", name, error.what());
  }
}

std::string Model::net_prefix(size_t net) const {
  return ratings.empty() ? "" : fmt::format("{}/", ratings[net]);
}

Tensors Model::net_weights(size_t net) const {
  const std::string prefix = net_prefix(net);
  Tensors found;
  for (const auto& [name, tensor] : weights) {
    if (name.starts_with(prefix)) found[name.substr(prefix.size())] = tensor;
  }
  return found;
}

size_t net_for(std::span<const int> ratings, std::optional<int> elo) {
  const auto reached =
      std::ranges::upper_bound(ratings, elo.value_or(kDefaultElo)) - ratings.begin();
  return reached == 0 ? 0 : reached - 1;
}

void check_weights(const Model& model) {
  const Graph graph = build_network(model.spec, *make_encoder(model.spec));
  const auto finite = [](float value) { return std::isfinite(value); };
  for (size_t net = 0; net < model.net_count(); ++net) {
    for (Parameter parameter : graph.parameters()) {
      parameter.name.insert(0, model.net_prefix(net));
      if (!std::ranges::all_of(weight_for(model.weights, parameter).values, finite))
        fail("the tensor {} holds values that are not finite", parameter.name);
    }
  }
}

std::string Model::identity() const {
  uint64_t hash = 0;
  for (const auto& [name, tensor] : weights) {
    hash = hash_bytes(
        {reinterpret_cast<const char*>(tensor.values.data()), tensor.values.size() * sizeof(float)},
        hash);
  }
  return to_hex(hash);
}

Model load_model(const std::string& name_or_path) {
  std::vector<std::string_view> names;
  for (const EmbeddedFile& model : embedded_models()) {
    if (model.name == name_or_path) return parse_model(model.bytes, name_or_path);
    names.push_back(model.name);
  }
  const fs::path path = name_or_path;
  if (!fs::exists(path)) {
    fail("there is no model file {}, and no built-in model of that name; {}", quote(name_or_path),
         suggest(name_or_path, names));
  }
  const fs::path file = fs::is_directory(path) ? path / kModelFileName : path;
  Model model = parse_model(MappedFile(file).bytes(), file.string());
  model.path = fs::absolute(path).lexically_normal();
  // A folder may be given with a slash at its end.
  if (!model.path.has_filename()) model.path = model.path.parent_path();
  return model;
}

std::string model_bytes(const Model& model) {
  TensorFile file{
      model.weights,
      {{"spec", to_text(stored_spec(model.spec))}, {"training", to_text(model.training)}}};
  if (const auto& policy = model.stored_policy) {
    policy->check(model.spec.engine_trained);
    file.metadata["move_policy"] = to_text(policy->to_json());
    if (policy->calibration) file.metadata["calibration"] = to_text(policy->calibration->to_json());
  }
  file.metadata["precision"] = kPrecisionNames[static_cast<size_t>(model.precision)];
  if (!model.precision_trial.empty())
    file.metadata["precision_trial"] = to_text(model.precision_trial);
  if (!model.ratings.empty())
    file.metadata["ratings"] = fmt::to_string(fmt::join(model.ratings, " "));
  for (size_t i = 0; i < model.game_sketches.size(); ++i)
    file.blobs[fmt::format("games.{:03}", i)] = model.game_sketches[i];
  file.halved = model.halved;
  return serialize(std::move(file), model.halved ? kFormat : kFormatOfWholeWeights);
}

void save_model(const Model& model, const fs::path& path) {
  write_file_atomically(path, model_bytes(model));
}

}  // namespace hunch
