#include "util/date.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "util/text.h"

namespace hunch {

namespace chrono = std::chrono;

namespace {

/// A number as it is written, or a month's name. Question marks give one without a value.
struct DatePart {
  std::optional<int> value;
  size_t digits = 0;
  bool is_month = false;
};

std::optional<int> month_named(std::string_view word) {
  constexpr std::array<std::string_view, 12> kMonths = {
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  if (word.size() < 3) return std::nullopt;
  for (int month = 1; month <= 12; ++month) {
    if (equals_ignoring_case(kMonths[month - 1].substr(0, word.size()), word)) return month;
  }
  return std::nullopt;
}

bool is_filler(std::string_view word) {
  constexpr std::array<std::string_view, 6> kFillers = {"st", "nd", "rd", "th", "of", "t"};
  constexpr std::array<std::string_view, 7> kDays = {"mon", "tue", "wed", "thu",
                                                     "fri", "sat", "sun"};
  const std::string lower = to_lower(word);
  return std::ranges::count(kFillers, lower) + std::ranges::count(kDays, lower.substr(0, 3)) > 0;
}

/// Up to three, and so without any time of day. Nothing if there is a word that is no part of a
/// date.
std::optional<std::vector<DatePart>> parts_of_date(std::string_view text) {
  std::vector<DatePart> parts;
  parts.reserve(3);
  while (!text.empty() && parts.size() < 3) {
    const auto kind = [](char c) { return is_digit(c) || c == '?' ? 1 : is_letter(c) ? 2 : 0; };
    const std::string_view run(
        text.begin(), std::ranges::find_if(text, [&](char c) { return kind(c) != kind(text[0]); }));
    text.remove_prefix(run.size());
    if (kind(run[0]) == 1 && run.size() == 8 && parts.empty()) {
      for (const std::string_view part : {run.substr(0, 4), run.substr(4, 2), run.substr(6)})
        parts.push_back({parse_number<int>(part), part.size()});
    } else if (kind(run[0]) == 1) {
      parts.push_back({parse_number<int>(run), run.size()});
    } else if (const auto month = month_named(run)) {
      parts.push_back({month, 0, true});
    } else if (kind(run[0]) == 2 ? !is_filler(run)
                                 : run.find_first_not_of(" .,-/_") != std::string_view::npos) {
      return std::nullopt;
    }
  }
  if (!text.empty() && text[0] != ' ' && text[0] != 'T' && text[0] != '.' && text[0] != ',')
    return std::nullopt;
  return parts;
}

/// Puts the year first, then the month and the day. False if their order cannot be told.
bool put_in_order(std::vector<DatePart>& parts, bool has_dots) {
  if (parts.empty()) return false;
  if (parts[0].digits == 4) return true;
  if (parts.back().digits != 4) return false;
  std::ranges::reverse(parts);
  if (parts.size() < 3 || parts[1].is_month) return true;
  const auto first = parts[2].value;
  const auto second = parts[1].value;
  if (parts[2].is_month || second > 12) std::swap(parts[1], parts[2]);
  // With dots, the day comes first everywhere. With slashes or dashes, that depends on the country.
  return has_dots || parts[1].is_month || first > 12 || second > 12 || first == second;
}

}  // namespace

std::optional<DateSpan> parse_date(std::string_view text) {
  auto parts = parts_of_date(text);
  if (!parts || !put_in_order(*parts, text.find('.') != std::string_view::npos))
    return std::nullopt;
  parts->resize(3);
  // Some programs write zeros for what is not known.
  const auto known = [&](size_t i) {
    return (*parts)[i].value > 0 ? (*parts)[i].value : std::nullopt;
  };
  const auto year = known(0);
  const auto month = known(1);
  const auto day = month ? known(2) : std::nullopt;
  if (year < 1000 || month > 12 || day > 31) return std::nullopt;
  const auto first = chrono::year(*year) / month.value_or(1) / day.value_or(1);
  if (!first.ok()) return std::nullopt;
  const auto seconds = [](chrono::sys_days date) {
    return date.time_since_epoch().count() * kSecondsPerDay;
  };
  return DateSpan{seconds(first), day ? seconds(first) + kSecondsPerDay
                                      : seconds(first + chrono::months(month ? 1 : 12))};
}

std::string format_date(int64_t time) {
  const chrono::year_month_day date(
      chrono::floor<chrono::days>(chrono::sys_seconds(chrono::seconds(time))));
  return fmt::format("{}-{:02}-{:02}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string format_time(int64_t time) {
  const int64_t seconds = (time % kSecondsPerDay + kSecondsPerDay) % kSecondsPerDay;
  return fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

}  // namespace hunch
