#pragma once

#include <atomic>
#include <stop_token>

#include "bot/bot_parts.h"

namespace hunch {

/// What the thread that runs a game lets the others see.
struct GameProgress {
  std::atomic<bool> clockless = false;
  /// The event stream has said that it is over. Its own stream may have missed that.
  std::atomic<bool> reported_over = false;
  std::atomic<bool> finished = false;  ///< It is over and saved, rather than left.
};

/// Plays a game to its end and saves it, or leaves it when told to stop.
void play_on_lichess(const BotParts& parts, const std::string& id, GameProgress& progress,
                     const std::stop_token& stop);

}  // namespace hunch
