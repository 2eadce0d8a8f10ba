#include "eval/any_model.h"

#include "predict/outside_predictor.h"

namespace hunch {

std::unique_ptr<Predictor> open_any_predictor(const ModelChoice& choice) {
  constexpr std::string_view kPrefix = "exec:";
  return choice.model.starts_with(kPrefix)
             ? make_outside_predictor(choice.model.substr(kPrefix.size()))
             : open_predictor(choice);
}

}  // namespace hunch
