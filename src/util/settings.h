// A settings struct lists its fields once, in a member
//
//   void fields(auto&& field) { field("width", width, "Channels per token", Range{1, 8192}); }
//
// and that list drives reading, writing, range checks and command-line flags. A field is a bool,
// a number, a string, a list of strings or of numbers, or another settings struct.
#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "util/error.h"
#include "util/json.h"
#include "util/text.h"

namespace hunch {

/// The values that a numeric field may take, both ends included.
struct Range {
  double min = 0;
  double max = std::numeric_limits<int>::max();
};

template <class T>
concept Settings = requires(T settings) { settings.fields([](auto&&...) {}); };

template <Settings T>
Json write_settings(T settings) {
  Json json = Json::object();
  settings.fields([&]<class F>(const char* key, F& value, const char*, Range = {}) {
    if constexpr (Settings<F>) {
      json[key] = write_settings(value);
    } else {
      json[key] = value;
    }
  });
  return json;
}

namespace detail {

void read_field(const Json& json, const std::string& key, bool& value);
void read_field(const Json& json, const std::string& key, std::string& value);
void read_field(const Json& json, const std::string& key, std::vector<std::string>& value);
void read_field(const Json& json, const std::string& key, std::vector<double>& value);
void check_number(const Json& json, const std::string& key, Range range, bool whole);
void check_keys(const Json& json, const std::string& prefix, const Json& known);

}  // namespace detail

/// Overwrites the fields that `json` names. An unknown key or a bad value is an Error.
template <Settings T>
void read_settings(const Json& json, T& settings, const std::string& prefix = "") {
  detail::check_keys(json, prefix, write_settings(settings));
  settings.fields([&]<class F>(const char* key, F& value, const char*, Range range = {}) {
    if (!json.contains(key)) return;
    if constexpr (Settings<F>) {
      read_settings(json[key], value, prefix + key + ".");
    } else if constexpr (std::is_arithmetic_v<F> && !std::is_same_v<F, bool>) {
      detail::check_number(json[key], prefix + key, range, std::is_integral_v<F>);
      value = json[key].template get<F>();
    } else {
      detail::read_field(json[key], prefix + key, value);
    }
  });
}

}  // namespace hunch
