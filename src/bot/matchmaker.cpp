#include "bot/matchmaker.h"

#include "util/os/system.h"

namespace hunch {

Matchmaker::Matchmaker(const BotParts& parts)
    : parts_(parts), random_(parts.seed ? *parts.seed : fresh_seed()) {}

std::optional<Matchmaker::Match> Matchmaker::pick(std::string_view online) {
  constexpr double kSkipSeconds = 3600;
  std::erase_if(skipped_until_, [&](const auto& entry) { return entry.second < clock_.seconds(); });
  const MatchmakingSettings& wanted = parts_.config.matchmaking;
  const TimeControl control = TimeControl::parse_or_fail(
      wanted.time_controls[random_.below(static_cast<int>(wanted.time_controls.size()))]);
  const std::string perf =
      fmt::format("/perfs/{}/rating", kSpeedNames[static_cast<size_t>(control.speed())]);

  std::vector<std::string> suitable;
  while (!online.empty()) {
    const std::string_view line = online.substr(0, online.find('\n'));
    online.remove_prefix(std::min(online.size(), line.size() + 1));
    const Json bot = json_or_null(line);
    const std::string id = text_at(bot, "/id");
    const double rating = number_at(bot, perf).value_or(kDefaultElo);
    if (is_plain_id(id) && !equals_ignoring_case(id, parts_.account.id) &&
        !skipped_until_.contains(id) && !parts_.config.challenges.blocks(id) &&
        std::abs(rating - parts_.config.play.elo) <= wanted.rating_window) {
      suitable.push_back(id);
    }
  }
  if (suitable.empty()) return std::nullopt;
  const std::string& opponent = suitable[random_.below(static_cast<int>(suitable.size()))];
  skipped_until_[opponent] = clock_.seconds() + kSkipSeconds;
  const Form form = {{"clock.limit", fmt::format("{:.0f}", control.base)},
                     {"clock.increment", fmt::format("{:.0f}", control.increment)},
                     {"rated", wanted.rated ? "true" : "false"},
                     {"color", "random"},
                     {"variant", "standard"}};
  return Match{opponent, {"challenge", "/api/challenge/" + opponent, encode_form(form)}};
}

}  // namespace hunch
