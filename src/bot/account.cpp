#include "bot/account.h"

#include <algorithm>
#include <istream>

#include "util/io/stream.h"
#include "util/os/system.h"
#include "util/progress.h"
#include "util/sleep.h"

namespace hunch {
namespace {

constexpr std::string_view kHowToGetOne =
    "sign in to the bot's account, create a token with the scope bot:play at "
    "https://lichess.org/account/oauth/token, and put it in LICHESS_TOKEN or in a file for "
    "--token-file";

/// Waits out a server that is busy, but soon tells of one that cannot be reached.
HttpResponse patiently(Lichess& lichess, const LichessCall& call) {
  for (int failures = 0;; ++failures) {
    HttpResponse response = lichess.call(call);
    if (response.status == 401) fail("{} refuses the token; {}", lichess.url(), kHowToGetOne);
    if (!response.uncertain() && response.status != 429) return response;
    if (failures == (response.status == 0 ? 3 : 9))
      fail("cannot reach {}: {}", lichess.url(), response.describe());
    const double seconds = std::max(lichess.pause(call.kind), back_off(failures + 1, 20));
    if (seconds > 2)
      note(fmt::format("{}; trying again in {:.0f} s", response.describe(), seconds));
    sleep_seconds(seconds);
  }
}

}  // namespace

std::string read_token(const fs::path& file) {
  // The likeliest mistake would put the token into the message about the missing file.
  if (!fs::exists(file) && file.string().starts_with("lip_"))
    fail("--token-file takes the name of a file, not the token itself");
  const std::string text = file.empty() ? environment_variable("LICHESS_TOKEN") : read_text(file);
  const std::string_view token = trim(text);
  if (token.empty()) fail("there is no Lichess token; {}", kHowToGetOne);
  if (!std::ranges::all_of(
          token, [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-'; })) {
    fail("{} holds more than a token, which has only letters, digits and underscores",
         file.empty() ? "LICHESS_TOKEN" : file.string());
  }
  return std::string(token);
}

Account check_account(Lichess& lichess, const std::string& token) {
  const HttpResponse test =
      patiently(lichess, {"account", "/api/token/test", token, false, "text/plain"});
  if (const Json answer = json_or_null(test.body); test.ok() && answer.is_object()) {
    // The answer is under the token itself.
    const Json facts = answer.value(token, Json());
    if (!facts.is_object()) fail("{} does not know the token; {}", lichess.url(), kHowToGetOne);
    if (to_text(field_at(facts, "/scopes")).find("bot:play") == std::string::npos)
      fail("the token lacks the scope bot:play; {}", kHowToGetOne);
  }
  const HttpResponse response = patiently(lichess, {"account", "/api/account", std::nullopt});
  const Json json = json_or_null(response.body);
  Account account = {text_at(json, "/id"), text_at(json, "/username"),
                     text_at(json, "/title") == "BOT"};
  if (!response.ok() || account.id.empty())
    fail("{} does not answer as Lichess does: it gave no account, with status {}", lichess.url(),
         response.status);
  if (account.name.empty()) account.name = account.id;
  lichess.identify(percent_encode(account.name));
  return account;
}

void upgrade_account(Lichess& lichess, const Account& account, std::istream& answers) {
  note(
      fmt::format("This makes {} a bot account, which CANNOT BE UNDONE: no person may play on it "
                  "again.\nType the account's name to go on:",
                  account.name));
  std::string answer;
  std::getline(answers, answer);
  if (!equals_ignoring_case(trim(answer), account.name))
    fail("that is not the account's name, so nothing was changed");
  const HttpResponse response = patiently(lichess, {"account", "/api/bot/account/upgrade"});
  if (!response.ok())
    fail("the upgrade, which needs an account with no games, was refused: {}", response.describe());
  note(account.name + " is now a bot account");
}

}  // namespace hunch
