#include "bot/background_calls.h"

#include "util/progress.h"

namespace hunch {

void BackgroundCalls::work(const std::stop_token& stop) {
  constexpr double kTick = 0.05;
  std::list<PendingCall> waiting;
  // After a stop, one more round gives the waiting calls a last try.
  for (bool last = false; !last;) {
    last = stop.stop_requested();
    for (auto next = incoming_.take(last ? 0 : kTick); next; next = incoming_.take(0))
      waiting.push_back(std::move(*next));
    for (auto pending = waiting.begin(); pending != waiting.end();)
      pending = pending->age.seconds() >= pending->due && attempt(*pending) ? waiting.erase(pending)
                                                                            : std::next(pending);
  }
}

bool BackgroundCalls::attempt(PendingCall& pending) {
  HttpResponse response = {429};
  if (lichess_.pause(pending.call.kind) == 0) response = lichess_.call(pending.call);
  if (response.uncertain() || (response.status == 429 && !is_limit_on_bot_games(response))) {
    pending.may_have_arrived |= response.uncertain();
    pending.due = pending.age.seconds() +
                  std::max(lichess_.pause(pending.call.kind), back_off(pending.failures++, 10));
    if (pending.due < pending.seconds) return false;
  }
  // The refusal may be because an earlier try did get through.
  if (pending.may_have_arrived && !response.ok()) response = {.failure = response.describe()};
  if (!response.ok()) note(fmt::format("{} failed: {}", pending.call.path, response.describe()));
  if (pending.done) pending.done(response);
  return true;
}

}  // namespace hunch
