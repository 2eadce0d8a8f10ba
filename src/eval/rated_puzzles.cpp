#include "eval/rated_puzzles.h"

#include <boost/math/statistics/bivariate_statistics.hpp>

#include "data/formats/position_row.h"
#include "eval/runner.h"

namespace hunch {

RatedPuzzles::RatedPuzzles(const DifficultyModels& models, const TestSet& set, int threads) {
  for_each_game(set, threads, [&](const TestGame& puzzle) {
    Commit commit = [] {};
    for_each_moment(puzzle, [&](const Moment& moment) {
      if (!moment.context.elo) return;
      commit =
          [&, rating = *moment.context.elo,
           found = models.traits(moment.game, std::span(moment.record.moves).subspan(moment.ply))] {
            traits.push_back(found);
            ratings.push_back(rating);
            puzzles.push_back(&puzzle);
          };
    });
    return commit;
  });
  constexpr size_t kFewest = 4;
  if (ratings.size() < kFewest) fail("this needs {} puzzles with a rating, or more", kFewest);
}

Json RatedPuzzles::measure(const DifficultyFit& fit) const {
  struct Sums {
    double count = 0;
    double estimated = 0;
    double real = 0;
    double error = 0;

    Json to_json() const {
      return {{"puzzles", std::lround(count)},
              {"estimated_rating", estimated / count},
              {"rating", real / count},
              {"mean_error", error / count}};
    }
  };
  const Bands bands{400};
  Sums all;
  std::map<size_t, Sums> by_band;
  std::vector<double> estimates;
  for (size_t i = 0; i < ratings.size(); ++i) {
    const double estimate = estimates.emplace_back(fit.rating(traits[i]));
    for (Sums* sums : {&all, &by_band[bands.of(static_cast<int>(estimate))]}) {
      ++sums->count;
      sums->estimated += estimate;
      sums->real += ratings[i];
      sums->error += std::abs(estimate - ratings[i]);
    }
  }
  // The interval is Fisher's.
  const double correlation = boost::math::statistics::correlation_coefficient(estimates, ratings);
  const double margin = 1.96 / std::sqrt(all.count - 3);
  Json json = all.to_json();
  json["correlation"] = correlation;
  json["ci95"]["correlation"] = {std::tanh(std::atanh(correlation) - margin),
                                 std::tanh(std::atanh(correlation) + margin)};
  for (const auto& [band, sums] : by_band)
    json["by_estimate"][bands.names()[band]] = sums.to_json();
  return json;
}

std::vector<Json> RatedPuzzles::rows(const DifficultyFit& fit) const {
  std::vector<Json> all;
  for (const TestGame* puzzle : puzzles) {
    for_each_moment(*puzzle, [&](const Moment& moment) {
      const long estimate = std::lround(fit.rating(traits[all.size()]));
      all.push_back(position_row(moment.record, moment.ply, moment.game.position()));
      all.back()["estimated_rating"] = estimate;
    });
  }
  return all;
}

}  // namespace hunch
