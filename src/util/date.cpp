#include "util/date.h"

#include <fmt/format.h>

#include <chrono>

#include "util/text.h"

namespace hunch {

namespace chrono = std::chrono;

std::optional<DateSpan> parse_date(std::string_view text) {
  const auto year = take_number(text);
  const auto month = take_number(text);
  const auto day = take_number(text);
  if (!year || *year < 1000 || *year > 9999 || month > 12 || day > 31 ||
      text.find_first_not_of("?.-/") != std::string_view::npos) {
    return std::nullopt;
  }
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

}  // namespace hunch
