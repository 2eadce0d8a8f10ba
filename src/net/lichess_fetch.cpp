// Apart from lichess_export.cpp, so that libhunch does not need libcurl.
#include "net/http.h"
#include "net/lichess_export.h"
#include "util/stopwatch.h"
#include "util/text.h"

namespace hunch {

std::string export_games(std::string server, std::string_view source, int most) {
  constexpr double kSilenceSeconds = 15;
  const LichessExport wanted = export_for(source, most);
  // Lichess sends twenty games a second.
  const double longest = 2 * kSilenceSeconds + most / 10.0;
  const Stopwatch waiting;
  HttpResponse response = HttpClient().send(
      {.url = server_address(std::move(server)) + wanted.path,
       .headers = {"Accept: application/x-chess-pgn", "User-Agent: Hunch/" HUNCH_VERSION},
       .gives_up = [&](double silence) {
         return silence > kSilenceSeconds || waiting.seconds() > longest;
       }});
  if (response.status == 404) fail("Lichess has no {}", wanted.what);
  if (response.status == 429)
    throw LichessFailure("Lichess asks for a pause; try again in a minute");
  if (!response.ok() || !response.failure.empty()) {
    throw LichessFailure("cannot get the games from Lichess: " +
                         (response.ok() ? response.failure : response.describe()));
  }
  if (trim(response.body).empty())
    fail("Lichess has no games of standard chess for {}", wanted.what);
  return std::move(response.body);
}

}  // namespace hunch
