#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "net/lichess.h"

namespace hunch {

/// A stream that is kept open, on a thread of its own, through silence, drops and errors.
class ReconnectingStream {
 public:
  /// Gets each object, with the number of the connection that it came on. A stream that the server
  /// does not have gives {"type": kGone} each time that it is asked for, and one that it refuses
  /// with a 400 gives {"type": kRefused}.
  using Receiver = std::function<void(Json, int)>;
  static constexpr std::string_view kGone = "streamGone";
  static constexpr std::string_view kRefused = "streamRefused";

  ReconnectingStream(Lichess& lichess, std::string kind, std::string path, Receiver receiver);

  /// Opens it again, for the state that a stream starts with. Returns the number from which on
  /// connections are newer than this call.
  int reopen() { return wanted_ = opened_ + 1; }

  /// Shortens the waits for a first answer and before the next try to what a clock can afford. An
  /// open stream is always given the time between two of Lichess's keep-alives.
  void limit_waits(double seconds) { longest_wait_ = seconds; }

 private:
  void work(const std::stop_token& stop);

  Lichess& lichess_;
  std::string kind_;
  std::string path_;
  Receiver receiver_;
  std::atomic<int> opened_ = 0;
  std::atomic<int> wanted_ = 0;
  std::atomic<double> longest_wait_ = 1e9;
  std::jthread thread_;
};

}  // namespace hunch
