#include "net/lichess_export.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

#include "util/text.h"

namespace hunch {
namespace {

bool take(std::string_view& text, std::string_view start) {
  const bool found = equals_ignoring_case(text.substr(0, start.size()), start);
  if (found) text.remove_prefix(start.size());
  return found;
}

std::optional<std::string_view> path_of_link(std::string_view text) {
  if (!take(text, "https://")) take(text, "http://");
  take(text, "www.");
  return take(text, "lichess.org/") ? std::optional(text) : std::nullopt;
}

std::string_view first_part(std::string_view path) {
  return path.substr(0, path.find_first_of("/?#."));
}

bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }

}  // namespace

bool is_user_name(std::string_view name) {
  const auto fits = [](char c) { return is_alphanumeric(c) || c == '_' || c == '-'; };
  return name.size() >= 2 && name.size() <= 30 && std::ranges::all_of(name, fits);
}

LichessExport export_for(std::string_view source, int most, const ExportRange& range) {
  source = trim(source);
  std::string_view name = source;
  if (auto path = path_of_link(source)) {
    if (!take(*path, "@/")) {
      take(*path, "game/export/");
      const std::string_view id = first_part(*path);
      // A player's own link has four more characters.
      if ((id.size() != 8 && id.size() != 12) || !std::ranges::all_of(id, is_alphanumeric))
        fail("{} is not a link to a Lichess game or player", quote(source));
      return {fmt::format("/game/export/{}?clocks=true&evals=false", id.substr(0, 8)),
              "game " + quote(id.substr(0, 8))};
    }
    name = first_part(*path);
  }
  take(name, "@");
  if (!is_user_name(name))
    fail("{} is neither a Lichess user name nor a link to a game there", quote(source));
  std::vector<std::string_view> speeds = {"ultraBullet", "bullet",    "blitz",
                                          "rapid",       "classical", "correspondence"};
  std::erase_if(speeds, [&](std::string_view speed) {
    return !range.speeds.empty() && std::ranges::none_of(range.speeds, [&](const auto& wanted) {
      return equals_ignoring_case(wanted, speed);
    });
  });
  std::string path = fmt::format("/api/games/user/{}?max={}&clocks=true&perfType={}", name, most,
                                 fmt::join(speeds, ","));
  // Lichess refuses a time before its first games.
  constexpr int64_t kEarliest = 1'356'998'401;
  if (range.since > kEarliest) path += fmt::format("&since={}000", *range.since);
  if (range.until) path += fmt::format("&until={}999", std::max(*range.until, kEarliest));
  return {path, "player " + quote(name), std::string(name)};
}

bool is_lichess_link(std::string_view text) { return path_of_link(trim(text)).has_value(); }

}  // namespace hunch
