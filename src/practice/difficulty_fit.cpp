#include <boost/numeric/ublas/lu.hpp>
#include <boost/numeric/ublas/matrix.hpp>
#include <cmath>

#include "practice/difficulty.h"
#include "util/error.h"

namespace hunch {

DifficultyFit DifficultyFit::of(std::span<const std::vector<double>> traits,
                                std::span<const double> ratings) {
  namespace ublas = boost::numeric::ublas;
  constexpr size_t kFewestPuzzles = 200;
  if (traits.size() < kFewestPuzzles) fail("a fit needs {} rated puzzles or more", kFewestPuzzles);
  const size_t size = traits[0].size();
  // Starting from the identity keeps small the weights of traits that nearly repeat each other.
  ublas::matrix<double> products = ublas::identity_matrix<double>(size);
  ublas::vector<double> solution(size, 0);
  for (size_t puzzle = 0; puzzle < traits.size(); ++puzzle) {
    for (size_t i = 0; i < size; ++i) {
      solution[i] += traits[puzzle][i] * ratings[puzzle];
      for (size_t j = 0; j < size; ++j) products(i, j) += traits[puzzle][i] * traits[puzzle][j];
    }
  }
  ublas::permutation_matrix<size_t> order(size);
  ublas::lu_factorize(products, order);
  ublas::lu_substitute(products, order, solution);

  DifficultyFit fit;
  for (const double weight : solution) fit.weights.push_back(std::round(100 * weight) / 100);
  for (size_t puzzle = 0; puzzle < traits.size(); ++puzzle)
    fit.error += std::pow(fit.rating(traits[puzzle]) - ratings[puzzle], 2);
  fit.error = std::round(std::sqrt(fit.error / static_cast<double>(traits.size() - size)));
  return fit;
}

}  // namespace hunch
