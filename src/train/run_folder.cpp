#include "train/run_folder.h"

#include "data/dataset.h"
#include "model/model.h"
#include "model/preset.h"
#include "util/progress.h"
#include "util/toml.h"

namespace hunch {
namespace {

constexpr const char* kDefaultPreset = "hunch";

RunConfig requested_config(const TrainRequest& request, const std::optional<Json>& stored) {
  Json config = stored && request.preset.empty()
                    ? *stored
                    : load_preset(request.preset.empty() ? kDefaultPreset : request.preset);
  // Reading it first gives every table its full set of keys.
  RunConfig preset;
  read_settings(config, preset);
  config = write_settings(preset);
  if (stored) {
    RunConfig before;
    read_settings(*stored, before);
    config["data"]["paths"] = before.data.paths;
    config["train"].update({{"steps", before.train.steps},
                            {"minutes", before.train.minutes},
                            {"seed", before.train.seed}});
    if (preset.train.precision == "auto") config["train"]["precision"] = before.train.precision;
  }
  if (!request.data.empty()) {
    Json& paths = config["data"]["paths"] = Json::array();
    for (const fs::path& path : request.data) {
      paths.push_back((path == "-" ? path : fs::absolute(path).lexically_normal()).string());
    }
  }
  if (request.minutes) config["train"].update({{"minutes", *request.minutes}, {"steps", 0}});
  if (request.steps) config["train"].update({{"minutes", 0}, {"steps", *request.steps}});
  if (request.seed) config["train"]["seed"] = *request.seed;
  for (const std::string& assignment : request.assignments) apply_assignment(config, assignment);
  return resolve_config(config);
}

/// Which differences a run can go on with. The games are compared by content, not by path.
void check_change(const std::string& key, const Json& before, const Json& after,
                  const TrainRequest& request) {
  const auto one_of = [&](std::initializer_list<std::string_view> keys) {
    return std::ranges::find(keys, key) != keys.end();
  };
  if (key == "data.paths") return;
  const bool harmless =
      one_of({"train.steps", "train.minutes", "train.log_steps", "train.validations",
              "train.validation_positions", "train.checkpoint_seconds"});
  const bool fixed = !key.starts_with("train.") || one_of({"train.seed", "train.optimizer"});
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

RunFolder::RunFolder(const TrainRequest& request) : path_(request.folder) {
  std::optional<Json> stored;
  if (fs::exists(config_file())) {
    stored = parse_toml(read_file(config_file()), config_file().string());
    started_ = true;
  } else if (fs::is_directory(path_)) {
    // A run that was killed before it started leaves at most these.
    for (const auto& entry : fs::directory_iterator(path_)) {
      const bool own_data = entry.path() == dataset() && entry.is_directory() &&
                            (fs::is_empty(dataset()) || looks_like_dataset(dataset()));
      if (!own_data && entry.path() != config_file().concat(kPartialSuffix)) {
        fail("{} holds other files, such as {}; choose a new or empty folder", path_.string(),
             entry.path().filename().string());
      }
    }
  }
  config_ = requested_config(request, stored);
  if (stored && fs::exists(checkpoint())) {
    check_changes(write_settings(resolve_config(*stored)), write_settings(config_), "", request);
  }
  created_ = !fs::exists(path_);
  create_folder(path_);
  lock_.emplace(lock_folder(path_));
}

RunFolder::~RunFolder() {
  std::error_code ignored;
  if (created_ && !started_) fs::remove_all(path_, ignored);
}

void RunFolder::start() {
  write_file_atomically(config_file(), to_toml(write_settings(config_)));
  started_ = true;
}

fs::path RunFolder::model() const { return path_ / kModelFileName; }

}  // namespace hunch
