#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "util/stopwatch.h"

namespace indicators {
class ProgressBar;
}

namespace hunch {

/// Clears a progress bar from the terminal until its next update, to make room for other output.
void erase_progress();

/// Prints a line on stderr, above any progress bar.
void note(std::string_view line);

/// While one that is `on` lives, its thread shows no notes and no progress.
class Silence {
 public:
  explicit Silence(bool on = true);
  Silence(const Silence&) = delete;
  ~Silence();

 private:
  bool before_;
};

/// Progress on stderr: a bar on a terminal, and now and then a line elsewhere. Short jobs show
/// nothing.
class Progress {
 public:
  /// `start` is the share that was done before this process began.
  explicit Progress(std::string label, double start = 0);
  ~Progress();

  /// `share` is how much is done, from 0 to 1, where that is known. Cheap to call often.
  void update(std::optional<double> share, std::string_view detail);

 private:
  std::string label_;
  double start_;
  Stopwatch running_;
  Stopwatch since_shown_;
  std::unique_ptr<indicators::ProgressBar> bar_;
};

/// 4000 as "1h 06m".
std::string format_duration(double seconds);

}  // namespace hunch
