#pragma once

#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "util/settings.h"

namespace hunch {

/// A key of a preset that belongs to one part of a network, or to one loss.
struct PartSetting {
  using Content = std::variant<bool, int, double, std::string, std::vector<std::string>>;

  const char* key;
  Content usual;
  const char* help;
  Range range;
};

/// The keys of a settings struct (util/settings.h).
template <Settings T>
std::vector<PartSetting> settings_of() {
  std::vector<PartSetting> all;
  T().fields([&](const char* key, const auto& value, const char* help, Range range = {}) {
    all.emplace_back(key, value, help, range);
  });
  return all;
}

/// The values of such keys. They stand in a preset's table beside the shared ones.
class PartSettings {
 public:
  PartSettings() = default;

  template <Settings T>
  PartSettings(const T& settings) {
    set(settings);
  }

  /// What has not been set keeps the struct's default.
  template <Settings T>
  T get() const {
    T settings;
    settings.fields([&]<class F>(const char* key, F& value, const char*, Range = {}) {
      if (const auto found = values_.find(key); found != values_.end())
        value = std::get<F>(found->second);
    });
    return settings;
  }

  template <Settings T>
  void set(T settings) {
    settings.fields([&](const char* key, const auto& value, auto&&...) { values_[key] = value; });
  }

  /// For the fields() of the table that holds the `known` keys.
  void list(std::span<const PartSetting> known, auto&& field) {
    for (const PartSetting& setting : known) {
      std::visit([&](auto& value) { field(setting.key, value, setting.help, setting.range); },
                 values_.try_emplace(setting.key, setting.usual).first->second);
    }
  }

 private:
  std::map<std::string_view, PartSetting::Content> values_;
};

/// All that this build's parts add to the tables [model] and [train].
std::span<const PartSetting> model_part_settings();
std::span<const PartSetting> loss_part_settings();

}  // namespace hunch
