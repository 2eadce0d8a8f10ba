// Apart from archive.cpp, so that libhunch does not need libcurl.
#include "net/archive.h"
#include "net/http.h"
#include "util/stopwatch.h"
#include "util/text.h"

namespace hunch {

std::string fetch_archive(std::string server, const ArchivePart& part) {
  if (part.on_lichess)
    return export_games(std::move(server), part.user(), kMostExported, part.range);
  const Stopwatch waiting;
  HttpResponse response = HttpClient().send(
      {.url = server_address(std::move(server)) + part.path(),
       .headers = {"User-Agent: Hunch/" HUNCH_VERSION},
       .gives_up = [&](double silence) { return silence > 30 || waiting.seconds() > 120; }});
  if (response.status == 404 && part.month.empty())
    fail("chess.com has no player {}", quote(part.user()));
  if (response.status == 429)
    throw SiteFailure("chess.com asks for a pause; try again in a minute");
  if (!response.ok() || !response.failure.empty()) {
    throw SiteFailure("cannot get the games from chess.com: " +
                      (response.ok() ? response.failure : response.describe()));
  }
  return std::move(response.body);
}

}  // namespace hunch
