#include "uci/output.h"

#include <ostream>

#include "util/unicode.h"

namespace hunch {

void UciOutput::say(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  out_ << printable(line) << '\n' << std::flush;
}

/// The caller holds the lock.
void UciOutput::send_held() {
  if (held_) out_ << "bestmove " << *held_ << '\n' << std::flush;
  held_.reset();
}

void UciOutput::hold(std::string move) {
  release();
  held_ = std::move(move);
}

void UciOutput::release() {
  timer_ = {};
  const std::scoped_lock lock(mutex_);
  send_held();
}

void UciOutput::release_after(double seconds) {
  if (seconds <= 0) {
    release();
    return;
  }
  timer_ = std::jthread([this, seconds](const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    alarm_.wait_for(lock, stop, std::chrono::duration<double>(seconds), [] { return false; });
    send_held();
  });
}

void UciOutput::finish() {
  if (timer_.joinable()) timer_.join();
}

}  // namespace hunch
