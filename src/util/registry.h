#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "util/error.h"
#include "util/text.h"

namespace hunch {

/// The things of one kind that a setting can name. The names must be literals.
template <class T>
class Registry {
 public:
  Registry(std::string_view kind, std::initializer_list<std::pair<std::string_view, T>> built_in)
      : kind_(kind) {
    for (const auto& [name, entry] : built_in) add(name, entry);
  }

  void add(std::string_view name, T entry) {
    names_.push_back(name);
    entries_.push_back(std::move(entry));
  }

  /// An unknown name is an Error that suggests the nearest.
  const T& at(std::string_view name) const {
    if (names_.empty()) fail("unknown {} {}; this build has none", kind_, quote(name));
    return entries_[index_of_name(kind_, name, names_)];
  }

  std::span<const std::string_view> names() const { return names_; }

 private:
  std::string_view kind_;
  std::vector<std::string_view> names_;
  std::vector<T> entries_;
};

}  // namespace hunch
