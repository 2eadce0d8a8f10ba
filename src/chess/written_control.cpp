#include "chess/written_control.h"

#include <algorithm>
#include <vector>

#include "util/date.h"
#include "util/text.h"

namespace hunch {
namespace {

/// A number of a control, with the words and signs on either side of it.
struct Term {
  std::string_view before;
  double value = 0;
  bool is_clock_face = false;  ///< It was h:mm:ss or m:ss.
  std::string_view after = {};

  /// The seconds that its unit is worth, if it names one.
  std::optional<double> unit() const {
    const std::string_view word(after.begin(), std::ranges::find_if_not(after, is_letter));
    if (word == "h" || word.starts_with("hr") || word.starts_with("hour") || word == "std")
      return 3600;
    if (word == "s" || word.starts_with("se") || after.starts_with('"') ||
        after.starts_with("''") || after.starts_with("″"))
      return 1;
    if (word == "m" || word.starts_with("min") || after.starts_with('\'') ||
        after.starts_with("′") || after.starts_with("’"))
      return 60;
    return std::nullopt;
  }

  bool counts_moves() const { return after == "/" || after.starts_with("move"); }

  bool is_marked_as_increment() const {
    const auto has = [](std::string_view text, std::string_view part) {
      return text.find(part) != std::string_view::npos;
    };
    return before.ends_with('+') || before.ends_with('|') || has(before, "inc") ||
           has(before, "delay") || before == "d" || before.ends_with(" d") ||
           before.ends_with(";d") || before.ends_with("d/") || after.starts_with("inc") ||
           after.starts_with("delay");
  }
};

std::vector<Term> terms_of(std::string_view text) {
  std::vector<Term> terms;
  const auto take_until = [&](const auto& stops) {
    const std::string_view taken(text.begin(), std::ranges::find_if(text, stops));
    text.remove_prefix(taken.size());
    return taken;
  };
  for (std::string_view words = trim(take_until(is_digit)); !text.empty();) {
    Term& term = terms.emplace_back(Term{words});
    const std::string_view digits = take_until([](char c) { return !is_digit(c) && c != '.'; });
    term.value = parse_number<double>(digits).value_or(0);
    // A colon also parts the standard's periods, whose numbers are longer.
    while (digits.size() <= 2 && text.size() >= 3 && text[0] == ':' && is_digit(text[1]) &&
           is_digit(text[2]) && (text.size() == 3 || (!is_digit(text[3]) && text[3] != '/'))) {
      term.value = 60 * term.value + *parse_number<int>(text.substr(1, 2));
      term.is_clock_face = true;
      text.remove_prefix(3);
    }
    words = term.after = trim(take_until(is_digit));
  }
  return terms;
}

double increment_among(std::span<const Term> terms, bool is_a_pair) {
  for (const Term& term : terms) {
    if (term.unit() == 1) return term.value;
  }
  // Of "40/90+30+30", the last is the increment, and the one before it a period.
  for (size_t i = terms.size(); i-- > 0;) {
    const Term& term = terms[i];
    if (!term.unit() && !term.counts_moves() && term.is_marked_as_increment()) return term.value;
  }
  return is_a_pair ? terms[0].value : 0;
}

}  // namespace

WrittenControl WrittenControl::read(std::string_view tag) {
  if (const auto plain = TimeControl::parse(tag)) return {plain, true};
  const std::string text = to_lower(tag.substr(0, 200));
  for (const char* word : {"day", "daily", "corr"}) {
    if (text.find(word) != std::string::npos) return {.by_the_day = true};
  }
  const std::vector<Term> terms = terms_of(text);
  if (terms.empty() || text.starts_with('*')) return {};

  const bool by_moves = terms.size() > 1 && terms[0].counts_moves();
  std::span rest = std::span(terms).subspan(by_moves ? 1 : 0);
  const Term& first = rest[0];
  if (by_moves && terms[0].value == 1) return {.by_the_day = 2 * first.value >= kSecondsPerDay};
  // "G/45" and "SD30" are in minutes, and no period of many moves is as short as three minutes.
  const bool in_minutes = first.before.starts_with('g') || text.find("sd") != std::string::npos ||
                          (by_moves && first.value <= 180 && text.find(':') == std::string::npos);
  double base = first.value * first.unit().value_or(in_minutes && !first.is_clock_face ? 60 : 1);
  rest = rest.subspan(1);
  if (first.unit() == 3600 && !rest.empty() && !rest[0].is_marked_as_increment() &&
      rest[0].unit().value_or(60) == 60 && !rest[0].counts_moves()) {
    base += 60 * rest[0].value;
    rest = rest.subspan(1);
  }
  const double increment =
      increment_among(rest, terms.size() == 2 && !by_moves && first.after.empty());
  if (base + increment <= 0 || base > kLongestClock || increment > kLongestClock) return {};
  return {TimeControl{base, increment}, !first.unit() && !in_minutes};
}

}  // namespace hunch
