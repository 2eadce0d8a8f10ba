// HTTP itself. Only listener.cpp knows the library.
#pragma once

#include "server/message.h"

namespace hunch {

/// Beyond this many connections that wait for their 503, a new one is closed at once.
inline constexpr size_t kMostRefusedConnections = 2048;

struct ListenerSettings {
  std::string host;
  int port;  ///< 0 for any.
  size_t max_body;
  /// Each has a thread while it is open. More get a 503.
  int connections;
};

/// Answers calls until `should_stop`, and then finishes those in hand. `listening` is told the
/// port. An address that cannot be had is an Error.
void listen(const ListenerSettings& settings, const std::function<Reply(const Call&)>& answer,
            const std::function<bool()>& should_stop, const std::function<void(int)>& listening);

}  // namespace hunch
