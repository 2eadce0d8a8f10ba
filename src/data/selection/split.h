#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "data/store/game_codec.h"
#include "util/settings.h"

namespace hunch {

/// Which games are held out for validation.
struct Split {
  std::string by = "hash";
  double validation = 0.01;
  /// This is no setting: it follows from the version of a dataset's format.
  GameHash hash = GameHash::Identity;

  void fields(auto&& field) {
    field("split", by, "Hold games out by 'hash', or the newest by 'time'");
    field("validation", validation, "Share of the games to hold out", Range{0, 0.99});
  }

  /// An Error if `by` is neither name.
  bool by_time() const {
    return index_of_name("split", by, std::array<std::string_view, 2>{"hash", "time"}) == 1;
  }
};

enum class Part : uint8_t { All, Train, Validation };

inline constexpr std::array<std::string_view, 3> kPartNames = {"all", "train", "validation"};

}  // namespace hunch
