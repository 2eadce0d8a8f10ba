#include "bot/reconnecting_stream.h"

#include <algorithm>

#include "util/progress.h"
#include "util/sleep.h"

namespace hunch {

ReconnectingStream::ReconnectingStream(Lichess& lichess, std::string kind, std::string path,
                                       Receiver receiver)
    : lichess_(lichess),
      kind_(std::move(kind)),
      path_(std::move(path)),
      receiver_(std::move(receiver)),
      thread_([this](const auto& stop) { work(stop); }) {}

void ReconnectingStream::work(const std::stop_token& stop) {
  constexpr double kLongestBackOff = 30;
  // Lichess sends a blank line about every six seconds in a game, and every seven for events.
  constexpr double kKeepAliveSeconds = 9;
  // A stream that ends sooner than this counts as a failure, so that it is not asked for in a loop.
  constexpr double kLeastLifeSeconds = 2;
  for (int failures = 0; !stop.stop_requested() && !lichess_.unauthorized();) {
    const int number = ++opened_;
    const Stopwatch open;
    const auto unwanted = [&] { return stop.stop_requested() || wanted_ > number; };
    bool answered = false;
    const HttpResponse response = lichess_.stream(
        kind_, path_,
        [&](Json json) {
          answered = true;
          receiver_(std::move(json), number);
        },
        [&](double silence) {
          const double affordable =
              std::max<double>(longest_wait_, answered ? kKeepAliveSeconds : 0);
          return unwanted() || silence > std::min(lichess_.settings().silence_seconds, affordable);
        });
    if (response.ok() && (unwanted() || open.seconds() > kLeastLifeSeconds)) failures = 0;
    if (response.ok() && unwanted()) continue;
    if (response.status == 404) receiver_({{"type", kGone}}, number);
    if (response.status == 400)
      receiver_({{"type", kRefused}, {"reason", response.describe()}}, number);
    if (!stop.stop_requested() && !(response.ok() && response.failure.empty()))
      note(fmt::format("{}: {}; opening it again", path_,
                       response.ok() ? response.failure : response.describe()));

    const double wait = std::max(back_off(failures++, kLongestBackOff),
                                 response.status == 429 ? lichess_.pause(kind_) : 0);
    for (const Stopwatch waiting;
         !stop.stop_requested() && waiting.seconds() < std::min<double>(wait, longest_wait_);)
      sleep_seconds(0.02);
  }
}

}  // namespace hunch
