#pragma once

#include <functional>
#include <list>
#include <thread>

#include "net/lichess.h"
#include "util/threads/mailbox.h"

namespace hunch {

/// Makes the calls that nobody should wait for, on a thread of its own. Each is tried again after a
/// failure of the network or the server, and after the pause of a 429, but never after a refusal.
class BackgroundCalls {
 public:
  struct PendingCall {
    LichessCall call;
    /// For how long it is worth trying. With 0 it is sent once, if it can be sent at all.
    double seconds = 60;
    /// Called on the background thread with the last answer. That answer is uncertain() if any
    /// try may have got through.
    std::function<void(const HttpResponse&)> done = {};
    Stopwatch age = {};
    int failures = 0;
    bool may_have_arrived = false;
    double due = 0;  ///< The age at which to try next.
  };

  explicit BackgroundCalls(Lichess& lichess)
      : lichess_(lichess), thread_([this](const auto& stop) { work(stop); }) {}

  void add(PendingCall pending) { incoming_.post(std::move(pending)); }

 private:
  void work(const std::stop_token& stop);
  /// Tries once. Returns true if the call has succeeded or been given up.
  bool attempt(PendingCall& pending);

  Lichess& lichess_;
  Mailbox<PendingCall> incoming_;
  std::jthread thread_;
};

}  // namespace hunch
