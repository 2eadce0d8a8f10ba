#include "review/rating.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "chess/context.h"

namespace hunch {
namespace {

/// The prior is roughly how Lichess's ratings are spread. A very short game hardly moves it.
constexpr double kUsualRating = 1600;
constexpr double kUsualSpread = 400;
/// One player's moves are not independent draws, so they count for less than their number.
/// Fitted so that the interval holds the real rating at least as often as it says.
constexpr double kEvidence = 0.5;

int to_tens(double rating) { return 10 * static_cast<int>(std::lround(rating / 10)); }

}  // namespace

RatingEstimate estimate_rating(const ByRating& log_likelihood) {
  constexpr int kStep = 10;
  constexpr int kRung = kLadder[1] - kLadder[0];
  const double highest = *std::ranges::max_element(log_likelihood);
  std::vector<double> running;
  double sum = 0;
  for (int elo = kLadder.front(); elo <= kLadder.back(); elo += kStep) {
    const size_t rung = std::min<size_t>((elo - kLadder[0]) / kRung, kLadder.size() - 2);
    const double evidence = std::lerp(log_likelihood[rung], log_likelihood[rung + 1],
                                      static_cast<double>(elo - kLadder[rung]) / kRung);
    const double distance = (elo - kUsualRating) / kUsualSpread;
    sum += std::exp(kEvidence * (evidence - highest) - distance * distance / 2);
    running.push_back(sum);
  }
  const auto quantile = [&](double share) {
    return kLadder[0] + kStep * static_cast<int>(std::ranges::lower_bound(running, share * sum) -
                                                 running.begin());
  };
  return {quantile(0.5), quantile(0.1), quantile(0.9)};
}

int lichess_from_chess_com(int rating, bool blitz) {
  const auto column = blitz ? &RatingRow::blitz : &RatingRow::rapid;
  size_t row = 1;
  while (row + 1 < kRatingGuide.size() && (kRatingGuide[row].*column).chess_com < rating) ++row;
  const RatingRow::SiteRatings& low = kRatingGuide[row - 1].*column;
  const RatingRow::SiteRatings& high = kRatingGuide[row].*column;
  const double share =
      static_cast<double>(rating - low.chess_com) / (high.chess_com - low.chess_com);
  return std::min(to_tens(low.lichess + share * (high.lichess - low.lichess)), kHighestRating);
}

}  // namespace hunch
