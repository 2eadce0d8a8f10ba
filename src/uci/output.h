#pragma once

#include <condition_variable>
#include <iosfwd>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

namespace hunch {

/// Writes to the GUI, and holds back a "bestmove" until it is due or asked for.
class UciOutput {
 public:
  explicit UciOutput(std::ostream& out) : out_(out) {}

  void say(std::string_view line);

  /// Holds `move` until release(). Any move held before it is sent first.
  void hold(std::string move);
  /// Sends the held move after `seconds`, and returns at once.
  void release_after(double seconds);
  /// Sends the held move now, if there is one.
  void release();
  /// Blocks until a release_after() has run its course.
  void finish();

 private:
  void send_held();

  std::ostream& out_;
  std::mutex mutex_;
  std::optional<std::string> held_;
  std::condition_variable_any alarm_;
  std::jthread timer_;
};

}  // namespace hunch
