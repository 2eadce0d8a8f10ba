// The sentences and tables that a review's text, PGN and HTML forms share. All are plain text.
#pragma once

#include <string>
#include <vector>

#include "report/table.h"
#include "util/json.h"

namespace hunch::wording {

/// A JSON string without control characters, which a terminal would obey. Empty for null.
std::string plain(const Json& text);
std::string percent(const Json& share);

/// As "12. Nf3" or "12... Nf6??".
std::string move_name(const Json& move);
/// "?!", "?", "??" or nothing.
std::string_view glyph(const Json& move);
/// A line that starts in the position after `plies` plies of the game, with its move numbers.
std::string line_text(const Json& review, size_t plies, const Json& line);

/// Null if it is not among the position's candidates.
const Json& candidate(const Json& position, const Json& uci);

std::string title(const Json& review);
/// The opening's name, and where the game left the book. Empty if it has no name.
std::string opening_text(const Json& review);
/// Whether its scores are an engine's, and not a model's guesses.
bool has_firm_marks(const Json& review);
/// Whether a move has a mark, or misses or allows a short mate.
bool is_remarkable(const Json& move);
/// Where the marks and the ratings come from.
std::vector<std::string> sources(const Json& review);
/// What there is to say about a move, a sentence each.
std::vector<std::string> remarks(const Json& review, size_t ply);

Table players_table(const Json& review);
Table moves_table(const Json& review);
std::string summary_title(const Json& summary);
/// By stage, and by clock if there are clocks.
std::vector<Table> summary_tables(const Json& summary);
/// A finding against peers, then a line for each of its first games.
std::vector<std::string> finding_lines(const Json& reviews, const Json& finding);
/// Errors beside those of peers, by stage, clock, kind and opening.
std::vector<Table> peer_tables(const Json& insights);
std::string skipped_text(const Json& skipped);

}  // namespace hunch::wording
