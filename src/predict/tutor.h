// A human model's play, helped by an engine-trained model's single pass. It never changes `p`.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "model/calibration.h"
#include "predict/predictor.h"

namespace hunch {

/// How much the tutor, whose prediction is `advice`, approves of each of `moves`: from 0 to 1.
std::vector<double> approval_of(const Prediction& advice, std::span<const MovePrediction> moves);

/// `pupil`, whose `p_play` leans towards the tutor's moves as far as `calibration` says. It also
/// takes the tutor's technique against a lone king: games hold too few such endings to learn it
/// from, since people resign them. `open_tutor` is called when advice is first needed.
std::unique_ptr<Predictor> with_tutor(std::unique_ptr<Predictor> pupil,
                                      std::optional<Calibration> calibration,
                                      std::function<std::unique_ptr<Predictor>()> open_tutor);

}  // namespace hunch
