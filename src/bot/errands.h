#pragma once

#include <functional>
#include <list>
#include <thread>

#include "net/lichess.h"
#include "util/threads/mailbox.h"

namespace hunch {

/// Makes the calls that nobody should wait for, on a thread of its own. Each is tried again after a
/// failure of the network or the server, and after the pause of a 429, but never after a refusal.
class Errands {
 public:
  struct Errand {
    LichessCall call;
    /// For how long it is worth trying. With 0 it is sent once, if it can be sent at all.
    double seconds = 60;
    /// Gets the last answer, on that thread; an uncertain() one if any try may have got through.
    std::function<void(const HttpResponse&)> done = {};
    Stopwatch age = {};
    int failures = 0;
    bool in_doubt = false;
    double due = 0;  ///< By its age.
  };

  explicit Errands(Lichess& lichess)
      : lichess_(lichess), thread_([this](const auto& stop) { work(stop); }) {}

  void add(Errand errand) { incoming_.post(std::move(errand)); }

 private:
  void work(const std::stop_token& stop);
  /// True if it is over, one way or the other.
  bool attempt(Errand& errand);

  Lichess& lichess_;
  Mailbox<Errand> incoming_;
  std::jthread thread_;
};

}  // namespace hunch
