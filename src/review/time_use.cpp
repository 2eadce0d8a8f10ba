#include "review/time_use.h"

#include "predict/fields.h"
#include "review/insight_json.h"
#include "review/summary.h"

namespace hunch {
namespace {

/// The share of the starting time that was left before a move.
std::optional<double> clock_share(const GameRecord& record, size_t ply, const Context& context) {
  if (!context.clock) return std::nullopt;
  const auto& control = context.time_control;
  const double start = control ? control->first_clock() : record.clocks[ply % 2].value_or(0);
  return start > 0 ? std::optional(*context.clock / start) : std::nullopt;
}

Json time_advice(double spent, const UsualTime& usual, double share_left, bool costly) {
  if (costly && share_left < kClockBands[2].from) return "short_of_time";
  if (costly && usual.median >= 2 && spent <= usual.median / 2) return "rushed";
  return spent >= std::max(10.0, 1.5 * usual.slow) ? Json("slow") : Json();
}

}  // namespace

Json write_time_use(const PgnGame& pgn, const GameRecord& record, size_t ply, const Habits& habits,
                    Judgement judgement) {
  Json json = {
      {"clock", or_null(pgn.moves[ply].clock)}, {"clock_band", nullptr}, {"time", nullptr}};
  const auto share = clock_share(record, ply, habits.context);
  if (share) {
    json["clock_band"] = std::ranges::find_if(kClockBands, [&](const auto& band) {
                           return *share >= band.from;
                         })->key;
  }
  auto spent = record.think_seconds(static_cast<int>(ply));
  if (ply >= 2 && pgn.moves[ply].elapsed) spent = pgn.moves[ply].elapsed;
  if (!spent) return json;
  json["time"] = {{"spent", rounded(*spent)},
                  {"expected", nullptr},
                  {"low", nullptr},
                  {"high", nullptr},
                  {"advice", nullptr}};
  if (const auto& usual = habits.usual_time) {
    json["time"].update({{"expected", rounded(usual->median)},
                         {"low", rounded(usual->quick)},
                         {"high", rounded(usual->slow)},
                         {"advice", time_advice(*spent, *usual, share.value_or(1),
                                                judgement >= Judgement::Mistake)}});
  }
  return json;
}

}  // namespace hunch
