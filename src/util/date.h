#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hunch {

inline constexpr int64_t kSecondsPerDay = 86'400;

/// A span of days, in seconds since 1970; `end` is the first second after it.
struct DateSpan {
  int64_t begin;
  int64_t end;
};

/// Reads a day, a month or a year: "2013.01.31", "2013-01", "2013.??.??", "31.01.2013", "Jan 31st,
/// 2013". Nothing for one such as "01/02/2013", which has two meanings.
std::optional<DateSpan> parse_date(std::string_view text);

/// As 2013-01-31.
std::string format_date(int64_t time);
/// The time of day, as 23:59:07.
std::string format_time(int64_t time);

}  // namespace hunch
