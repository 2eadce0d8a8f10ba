#pragma once

#include <algorithm>

#include "bot/account.h"
#include "bot/background_calls.h"
#include "bot/config.h"
#include "play/sampling.h"

namespace hunch {

/// What every part of a running bot uses.
struct BotParts {
  const BotConfig& config;
  const Account& account;
  const Predictor& predictor;
  Sampling sampling;
  std::optional<uint64_t> seed;
  Lichess& lichess;
  BackgroundCalls& background;
};

/// Whether the id of a game or a challenge is safe in an address and as a file's name.
inline bool is_plain_id(std::string_view id) {
  return !id.empty() && id.size() <= 64 && std::ranges::all_of(id, [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '-';
  });
}

}  // namespace hunch
