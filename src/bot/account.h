// What the bot makes sure of before it plays.
#pragma once

#include <iosfwd>
#include <string>

#include "net/lichess.h"
#include "util/io/file.h"

namespace hunch {

/// From `file` or, without one, from LICHESS_TOKEN. An Error says how to get one, and never shows
/// it.
std::string read_token(const fs::path& file);

struct Account {
  std::string id;
  std::string name;
  bool is_bot = false;
};

/// An Error if the token is refused or lacks the scope that a bot needs.
Account check_account(Lichess& lichess, const std::string& token);

/// Makes it a bot account, which cannot be undone. Goes ahead only if `answers` gives the account's
/// name.
void upgrade_account(Lichess& lichess, const Account& account, std::istream& answers);

}  // namespace hunch
