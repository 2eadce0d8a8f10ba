#include "train/run/run_folder.h"

#include <algorithm>
#include <array>

#include "data/store/dataset.h"
#include "model/preset.h"
#include "util/progress.h"
#include "util/toml.h"

namespace hunch {
namespace {

void set_budget(Json& config, int64_t steps, double epochs, double minutes) {
  config["train"].update({{"steps", steps}, {"epochs", epochs}, {"minutes", minutes}});
}

Json absolute_paths(std::span<const fs::path> given) {
  Json paths = Json::array();
  for (const fs::path& path : given)
    paths.push_back((path == "-" ? path : fs::absolute(path).lexically_normal()).string());
  return paths;
}

void apply_flags(const TrainRequest& request, Json& config) {
  if (!request.data.empty()) config["data"]["paths"] = absolute_paths(request.data);
  if (!request.label.empty()) config["labelling"]["games"] = absolute_paths(request.label);
  if (!request.weights.empty()) config["data"]["weights"] = request.weights;
  if (!request.puzzles.empty()) config["train"]["puzzles"] = fs::absolute(request.puzzles).string();
  if (request.minutes) set_budget(config, 0, 0, *request.minutes);
  if (request.steps) set_budget(config, *request.steps, 0, 0);
  if (!request.device.empty()) config["train"]["device"] = request.device;
  if (request.seed) config["train"]["seed"] = *request.seed;
  if (!request.from.empty()) config["train"]["from"] = request.from;
  if (!request.freeze.empty()) config["train"]["freeze"] = request.freeze;
  if (!request.player.empty()) config["data"]["filter"]["player"] = request.player;
  for (const std::string& assignment : request.assignments) assign_setting(config, assignment);
}

/// Every table with its full set of keys.
RunConfig with_defaults(const Json& config) {
  RunConfig full;
  read_settings(config, full);
  return full;
}

/// A built-in preset gives sizes for a run from scratch. Where they would not fit a parent of the
/// same kind, it takes the parent's trunk, and keeps its own heads.
void take_trunk_of(const ModelSpec& parent, const std::string& preset, Json& model) {
  const Json theirs = write_settings(parent);
  const bool same_kind = model["encoder"] == theirs["encoder"] &&
                         (model["trunk"] == theirs["trunk"] || model["trunk"] == ModelSpec{}.trunk);
  const bool fits = std::ranges::all_of(std::array{"trunk", "width", "time_width"},
                                        [&](const char* key) { return model[key] == theirs[key]; });
  if (!is_built_in_preset(preset) || !same_kind || fits) return;
  for (const char* key : {"trunk", "width", "depth", "square_blocks", "heads", "ffn_ratio",
                          "policy_width", "time_width"})
    model[key] = theirs[key];
}

/// Which differences a run can go on with. The games are compared by content, not by path.
void check_change(const std::string& key, const Json& before, const Json& after,
                  const TrainRequest& request) {
  const auto one_of = [&](std::initializer_list<std::string_view> keys) {
    return std::ranges::find(keys, key) != keys.end();
  };
  if (one_of({"data.paths", "labelling.games"})) return;
  const bool harmless = one_of(
      {"train.steps", "train.epochs", "train.minutes", "train.log_steps", "train.validations",
       "train.validation_positions", "train.checkpoint_seconds", "train.puzzles",
       "train.validation_puzzles", "train.device", "train.micro_batch", "train.by_band",
       "train.keep_every", "train.final_validation_positions", "labelling.engine"});
  const bool fixed =
      key.starts_with("model.") || key.starts_with("data.") ||
      one_of({"train.seed", "train.optimizer", "train.from", "train.grow", "train.grow_at",
              "labelling.share", "labelling.buffer", "labelling.reuse"});
  if (!harmless && (fixed || !request.change_settings)) {
    fail("{} was started with {} = {}, not {}; choose another folder{}", request.folder.string(),
         key, to_text(before), to_text(after), fixed ? "" : ", or add --change-settings");
  }
  note(fmt::format("{} changes from {} to {}", key, to_text(before), to_text(after)));
}

void check_changes(const Json& before, const Json& after, const std::string& prefix,
                   const TrainRequest& request) {
  for (const auto& [key, value] : after.items()) {
    if (value.is_object()) {
      check_changes(before[key], value, prefix + key + ".", request);
    } else if (before[key] != value) {
      check_change(prefix + key, before[key], value, request);
    }
  }
}

}  // namespace

RunConfig RunFolder::requested_config(const TrainRequest& request,
                                      const std::optional<Json>& stored) {
  if (stored && request.preset.empty())
    return resolve_config(settings_from(*stored, request, stored));
  const char* usual = request.from.empty() ? "hunch" : "finetune";
  const std::string name = request.preset.empty() ? usual : request.preset;
  const Json asked = settings_from(load_preset(name), request, stored);

  // Weights that were trained over squares fit only the preset's form over squares.
  std::optional<ModelSpec> trained;
  if (parent_) trained = parent_->spec;
  if (stored && fs::exists(checkpoint())) trained = with_defaults(*stored).model;
  const auto misfits = [&](const Json& config) {
    return Json::diff(write_settings(*trained), config["model"]).size();
  };
  if (!trained || misfits(asked) == 0) return resolve_config(asked);
  const Json over_squares = settings_from(load_preset(name, true), request, stored);
  if (misfits(over_squares) >= misfits(asked)) return resolve_config(asked);
  note("these weights have a trunk over squares, so the preset is used in its form over squares");
  return resolve_config(over_squares);
}

Json RunFolder::settings_from(const Json& preset, const TrainRequest& request,
                              const std::optional<Json>& stored) {
  const bool resuming = stored && fs::exists(checkpoint());
  Json config = write_settings(with_defaults(preset));
  if (stored) {
    const RunConfig before = with_defaults(*stored);
    config["data"]["paths"] = before.data.paths;
    if (request.data.empty()) config["data"]["weights"] = before.data.weights;
    config["labelling"]["games"] = before.labelling.games;
    config["train"]["seed"] = before.train.seed;
    config["train"]["device"] = before.train.device;
    set_budget(config, before.train.steps, before.train.epochs, before.train.minutes);
    if (config["train"]["precision"] == "auto")
      config["train"]["precision"] = before.train.precision;
  }
  apply_flags(request, config);

  if (const std::string from = with_defaults(config).train.from; !from.empty()) {
    parent_ = load_model(resuming && fs::exists(parent_file()) ? parent_file().string() : from);
    if (!preset.contains("model")) config["model"] = write_settings(parent_->spec);
    take_trunk_of(parent_->spec, request.preset, config["model"]);
    apply_flags(request, config);
  } else if (!preset.contains("model")) {
    fail("the preset has no [model] table, so it needs --from");
  }
  return config;
}

RunFolder::RunFolder(const TrainRequest& request, bool writes) : RunFiles{request.folder} {
  if (!writes) {
    if (!fs::exists(config_file()))
      fail("it cannot see {}; the ranks need a file system in common", path.string());
    config_ = resolve_config(read_toml(config_file()));
    has_its_games_ = true;
    if (!config_.train.from.empty()) parent_ = load_model(parent_file().string());
    return;
  }
  std::optional<Json> stored;
  if (fs::exists(config_file())) {
    stored = read_toml(config_file());
    started_ = true;
    // A run writes out every setting and nothing else, in an order that reading it loses.
    const bool by_a_run = std::ranges::is_permutation(read_file(config_file()), to_toml(*stored)) &&
                          stored->contains("/train/branch_rate"_json_pointer);
    if (!fs::exists(metrics()) && !by_a_run) {
      fail(
          "{} was not written by a run, and would be replaced; give it as --preset, and choose a "
          "new or empty folder",
          config_file().string());
    }
    // The checkpoint is written first, so someone has taken it away.
    if (fs::exists(model()) && !fs::exists(checkpoint())) {
      fail("{} has a model but no checkpoint to resume from; go on with --from, in another folder",
           path.string());
    }
  } else if (fs::is_directory(path)) {
    // A run that was killed before it started leaves at most these.
    for (const auto& entry : fs::directory_iterator(path)) {
      const bool own_data =
          (entry.path() == dataset() || entry.path().filename().string().starts_with("data-")) &&
          entry.is_directory() && (fs::is_empty(entry) || looks_like_dataset(entry));
      if (!own_data && entry.path().extension() != kPartialSuffix) {
        fail("{} holds other files, such as {}; choose a new or empty folder", path.string(),
             entry.path().filename().string());
      }
    }
  }
  config_ = requested_config(request, stored);
  if (stored && fs::exists(checkpoint())) {
    // As stored, since the device that it names may not be on this machine.
    const RunConfig before = with_defaults(*stored);
    const bool lengthened = before.train.steps != config_.train.steps ||
                            before.train.epochs != config_.train.epochs ||
                            before.train.batch != config_.train.batch;
    if (lengthened && !before.data.curriculum.empty())
      fail("a curriculum depends on the run's length, which therefore cannot change");
    check_changes(write_settings(before), write_settings(config_), "", request);
    has_its_games_ = request.data.empty() && before.data.paths == config_.data.paths &&
                     request.label.empty() && before.labelling.games == config_.labelling.games;
  }
  created_ = !fs::exists(path);
  create_folder(path);
  lock_.emplace(lock_folder(path));
}

RunFolder::~RunFolder() {
  std::error_code ignored;
  if (created_ && !started_) fs::remove_all(path, ignored);
}

void RunFolder::start() {
  write_file_atomically(config_file(), to_toml(write_settings(config_)));
  started_ = true;
  if (parent_) save_model(*parent_, parent_file());
}

}  // namespace hunch
