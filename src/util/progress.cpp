#include "util/progress.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <indicators/progress_bar.hpp>
#include <iostream>

#include "util/os/system.h"
#include "util/unicode.h"

namespace hunch {
namespace {

constexpr double kBarSeconds = 0.25;
constexpr double kLineSeconds = 30;

/// Where one job runs inside another, only the inner one is shown.
std::atomic<const Progress*> innermost = nullptr;

thread_local bool silent = false;

}  // namespace

Silence::Silence(bool on) : before_(silent) { silent = silent || on; }
Silence::~Silence() { silent = before_; }

void erase_progress() {
  if (!silent && is_terminal(stderr)) std::cerr << "\r\033[K";
}

void note(std::string_view line) {
  if (silent) return;
  erase_progress();
  // In one piece, since other threads may have lines of their own.
  std::cerr << printable(line) + '\n';
}

Progress::Progress(std::string label, double start) : label_(std::move(label)), start_(start) {
  if (silent) return;
  innermost = this;
  if (!is_terminal(stderr)) return;
  namespace option = indicators::option;
  bar_ = std::make_unique<indicators::ProgressBar>(
      option::BarWidth{16}, option::PrefixText{label_ + " "}, option::Stream{std::cerr});
}

Progress::~Progress() {
  const Progress* self = this;
  innermost.compare_exchange_strong(self, nullptr);
  erase_progress();
}

void Progress::update(std::optional<double> share, std::string_view detail) {
  if (silent || since_shown_.seconds() < (bar_ ? kBarSeconds : kLineSeconds)) return;
  if (const Progress* shown = innermost; shown != nullptr && shown != this) return;
  since_shown_.restart();
  std::string text(detail);
  if (share && *share > start_) {
    const double left = running_.seconds() * std::max(1 - *share, 0.0) / (*share - start_);
    text = fmt::format("{:.0f}%, {} left, {}", 100 * *share, format_duration(left), detail);
  }
  if (!bar_) {
    note(fmt::format("{}: {}", label_, text));
  } else if (!share) {
    erase_progress();
    std::cerr << label_ << ": " << text;
  } else {
    bar_->set_option(indicators::option::PostfixText{text});
    // At 100 the bar would end its line, and could no longer be erased.
    bar_->set_progress(static_cast<size_t>(std::clamp(100 * *share, 0.0, 99.0)));
  }
}

std::string format_duration(double seconds) {
  const auto whole = static_cast<int64_t>(seconds);
  if (whole < 60) return fmt::format("{}s", whole);
  if (whole < 3600) return fmt::format("{}m {:02}s", whole / 60, whole % 60);
  constexpr int64_t kDay = 86400;
  if (whole >= 10 * kDay) return with_commas((whole + kDay / 2) / kDay) + " days";
  return fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
}

}  // namespace hunch
