// A part of a player's public games on Lichess or chess.com.
#pragma once

#include "net/lichess_export.h"

namespace hunch {

inline constexpr std::string_view kChessComUrl = "https://api.chess.com";

struct ArchivePart {
  bool on_lichess = true;
  std::string name;        ///< A user name, or the link to a player's page.
  ExportRange range = {};  ///< On Lichess.
  std::string month = {};  ///< On chess.com, as 2024/03. None asks for the list of months.

  /// The user name alone. It is an Error if `name` has none.
  std::string user() const;
  /// Where the site has it. Only a checked name, month and times go into it.
  std::string path() const;
};

/// What the site sends: PGN from Lichess, and JSON from chess.com.
std::string fetch_archive(std::string server, const ArchivePart& part);

}  // namespace hunch
