// Apart from lichess_export.cpp, so that libhunch does not need libcurl.
#include "net/http.h"
#include "net/lichess_export.h"
#include "net/loose_json.h"
#include "util/stopwatch.h"
#include "util/text.h"

namespace hunch {

namespace {

constexpr double kSilenceSeconds = 15;

}  // namespace

std::string why_no_games(const std::string& server, const std::string& player) {
  const HttpResponse response =
      HttpClient().send({.url = server + "/api/user/" + player,
                         .headers = {"User-Agent: Hunch/" HUNCH_VERSION},
                         .gives_up = [](double silence) { return silence > kSilenceSeconds; }});
  if (response.status == 404) return fmt::format("Lichess has no player {}", quote(player));
  if (!response.ok()) {
    return fmt::format(
        "Lichess gave no games of {}, and did not say whether there is such a player ({})",
        quote(player), response.describe());
  }
  if (field_at(json_or_null(response.body), "/disabled") == true)
    return fmt::format("the Lichess account {} is closed", quote(player));
  return fmt::format(
      "Lichess knows {} but refused their games, as it does to a program that it takes for a "
      "crawler; download them from the player's page there",
      quote(player));
}

std::string export_games(std::string server, std::string_view source, int most,
                         const ExportRange& range) {
  server = server_address(std::move(server));
  const LichessExport wanted = export_for(source, most, range);
  // Lichess sends twenty games a second.
  const double longest = 2 * kSilenceSeconds + most / 10.0;
  const Stopwatch waiting;
  HttpResponse response = HttpClient().send(
      {.url = server + wanted.path,
       .headers = {"Accept: application/x-chess-pgn", "User-Agent: Hunch/" HUNCH_VERSION},
       .gives_up = [&](double silence) {
         return silence > kSilenceSeconds || waiting.seconds() > longest;
       }});
  if (response.status == 404 && !wanted.player.empty())
    throw Error(why_no_games(server, wanted.player));
  if (response.status == 404)
    fail("Lichess has no {}, or will not give it to this program", wanted.what);
  if (response.status == 429) throw SiteFailure("Lichess asks for a pause; try again in a minute");
  if (!response.ok() || !response.failure.empty()) {
    throw SiteFailure("cannot get the games from Lichess: " +
                      (response.ok() ? response.failure : response.describe()));
  }
  if (trim(response.body).empty() && range.is_everything())
    fail("Lichess has no games of standard chess for {}", wanted.what);
  return std::move(response.body);
}

}  // namespace hunch
