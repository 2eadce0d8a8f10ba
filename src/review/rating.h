// Ratings: the one that a game was played at, and other sites' on Lichess's scale.
#pragma once

#include <array>
#include <optional>

namespace hunch {

/// The ratings at which a review asks what people play.
inline constexpr std::array kLadder = {600, 900, 1200, 1500, 1800, 2100, 2400, 2700};

using ByRating = std::array<double, kLadder.size()>;

struct RatingEstimate {
  int elo;
  /// The ends of an 80% interval.
  int low;
  int high;
};

/// From the log-likelihood of one side's moves at each rating of the ladder.
RatingEstimate estimate_rating(const ByRating& log_likelihood);

/// Roughly equal ratings. docs/browser.md gives the source.
struct RatingRow {
  struct SiteRatings {
    int lichess;
    int chess_com;
  };

  SiteRatings blitz;
  SiteRatings rapid;
  std::optional<int> fide;
};

inline constexpr std::array<RatingRow, 7> kRatingGuide = {{{{1090, 500}, {1290, 815}, {}},
                                                           {{1290, 800}, {1490, 1085}, {}},
                                                           {{1490, 1100}, {1680, 1340}, 1660},
                                                           {{1685, 1400}, {1850, 1580}, 1710},
                                                           {{1885, 1700}, {2015, 1800}, 1820},
                                                           {{2080, 2000}, {2165, 1995}, 1965},
                                                           {{2340, 2400}, {2355, 2215}, 2190}}};

/// Interpolates in the guide's blitz or rapid columns, and extrapolates beyond their ends.
int lichess_from_chess_com(int rating, bool blitz);

}  // namespace hunch
