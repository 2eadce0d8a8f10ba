#include "net/archive.h"

#include <algorithm>

#include "util/text.h"

namespace hunch {

std::string ArchivePart::user() const {
  constexpr std::string_view kMemberPage = "chess.com/member/";
  // chess.com redirects a name that is not in lower case.
  std::string user = on_lichess ? export_for(name, 1).player : to_lower(trim(name));
  if (const size_t start = user.find(kMemberPage); start != std::string::npos) {
    user.erase(0, start + kMemberPage.size());
    user = user.substr(0, user.find_first_of("/?#"));
  }
  if (user.starts_with('@')) user.erase(0, 1);
  if (!is_user_name(user))
    fail("{} is not a user name on {}", quote(name), on_lichess ? "Lichess" : "chess.com");
  return user;
}

std::string ArchivePart::path() const {
  if (on_lichess) return export_for(user(), kMostExported, range).path;
  if (!month.empty() &&
      (month.size() != 7 || month[4] != '/' || std::ranges::count_if(month, is_digit) != 6))
    fail("a month is written as 2024/03, not {}", quote(month));
  return fmt::format("/pub/player/{}/games/{}", user(), month.empty() ? "archives" : month);
}

}  // namespace hunch
