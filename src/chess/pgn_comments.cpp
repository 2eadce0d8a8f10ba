#include "chess/pgn_comments.h"

#include <algorithm>

#include "util/text.h"

namespace hunch {
namespace {

/// Exactly h:mm:ss.
std::optional<double> parse_plain_clock(std::string_view text) {
  if (text.size() != 7 || text[1] != ':' || text[4] != ':') return std::nullopt;
  constexpr std::array kWorth = {3600, 0, 600, 60, 0, 10, 1};
  int seconds = 0;
  for (size_t i = 0; i < kWorth.size(); ++i) {
    if (kWorth[i] != 0 && !is_digit(text[i])) return std::nullopt;
    seconds += kWorth[i] * (text[i] - '0');
  }
  return seconds;
}

/// Reads h:mm:ss, m:ss or plain seconds, each with an optional fraction.
std::optional<double> parse_clock(std::string_view text) {
  if (const auto plain = parse_plain_clock(text)) return plain;
  double seconds = 0;
  while (true) {
    const size_t colon = text.find(':');
    const auto part = parse_number<double>(text.substr(0, colon));
    if (!part || *part < 0) return std::nullopt;
    seconds = seconds * 60 + *part;
    if (colon == std::string_view::npos) break;
    text.remove_prefix(colon + 1);
  }
  return seconds <= kLongestClock ? std::optional(seconds) : std::nullopt;
}

/// Pawns as Lichess writes them, from "0.1" to "-123.45", in centipawns.
std::optional<int> parse_plain_pawns(std::string_view text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative ? 1 : 0);
  if (text.size() < 3 || text.size() > 6) return std::nullopt;
  const size_t decimals = text[text.size() - 2] == '.' ? 1 : 2;
  const size_t point = text.size() - 1 - decimals;
  int value = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (i == point ? text[i] != '.' : !is_digit(text[i])) return std::nullopt;
    if (i != point) value = 10 * value + (text[i] - '0');
  }
  return (negative ? -value : value) * (decimals == 1 ? 10 : 1);
}

/// Reads "0.25" or "#-3", either of which may be followed by a comma and a depth.
std::optional<Evaluation> parse_evaluation(std::string_view text) {
  if (const auto centipawns = parse_plain_pawns(text)) return Evaluation{*centipawns};
  text = text.substr(0, text.find(','));
  const bool mate = text.starts_with('#');
  const auto value = parse_number<double>(text.substr(mate ? 1 : 0));
  if (!value || std::abs(*value) > 1e6) return std::nullopt;
  return Evaluation{static_cast<int>(std::lround(mate ? *value : *value * 100)), mate};
}

}  // namespace

void read_comment(std::string_view comment, PgnMove& move) {
  if (const std::string_view bare = trim(comment);
      !bare.empty() && is_digit(bare[0]) && std::ranges::count(bare, ':') == 2)
    move.bare_time = parse_clock(bare);
  for (size_t at = 0; (at = comment.find("[%", at)) != std::string_view::npos;) {
    const size_t close = comment.find(']', at);
    const std::string_view command = comment.substr(at + 2, close - at - 2);
    const std::string_view name(command.begin(), std::ranges::find_if_not(command, is_letter));
    const std::string_view value = trim(command.substr(name.size()));
    const auto is = [&](std::string_view known) { return equals_ignoring_case(name, known); };
    if (is("clk")) {
      move.clock = parse_clock(value);
      move.clock_has_two_parts = std::ranges::count(value, ':') == 1;
    }
    if (is("emt")) move.elapsed = parse_clock(value);
    if (is("eval")) move.eval = parse_evaluation(value);
    // chess.com's, in tenths of a second.
    if (const auto tenths = is("timestamp") ? parse_clock(value) : std::nullopt)
      move.elapsed = *tenths / 10;
    at = close;
  }
}

bool take_plain_comment(std::string_view& text, PgnMove& move) {
  if (!text.starts_with("{ [%")) return false;
  std::string_view rest = text.substr(2);
  const auto take = [&](std::string_view start) {
    const bool found = rest.starts_with(start);
    if (found) rest.remove_prefix(start.size());
    return found;
  };
  if (take("[%eval ")) {
    const auto in_number = [](char c) { return is_digit(c) || c == '.' || c == '-' || c == '#'; };
    const std::string_view number(rest.begin(), std::ranges::find_if_not(rest, in_number));
    rest.remove_prefix(number.size());
    if (!take("] ")) return false;
    move.eval = parse_evaluation(number);
  }
  if (take("[%clk ")) {
    const std::string_view clock = rest.substr(0, 7);
    rest.remove_prefix(clock.size());
    if (!take("] ")) return false;
    move.clock = parse_plain_clock(clock);
    if (!move.clock) return false;
  }
  if (!rest.starts_with("} ")) return false;
  text = rest.substr(1);
  return true;
}

}  // namespace hunch
