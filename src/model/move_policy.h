// The steps from a model's prediction to its move, as a model file stores them. play/policy.h
// carries them out, and nothing else but the caller's temperature and top-p affects what is played.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/calibration.h"

namespace hunch {

/// What becomes of a move that draws or repeats in a won game (play/finishing.h).
enum class DrawRule : uint8_t {
  None,
  ByRating,  ///< Its `p_play` falls as the rating rises.
  RankLast,  ///< Its `p` falls below every other move's, so that it is never the first move.
};
inline constexpr std::array<std::string_view, 3> kDrawRuleNames = {"none", "by_rating",
                                                                   "rank_last"};

/// An engine-trained model whose single pass helps another model to play.
struct HelperId {
  /// That of a built-in model, or of a file or run folder. It is never a path.
  std::string name;
  std::string identity;  ///< Model::identity().

  Json to_json() const { return {{"name", name}, {"identity", identity}}; }
};

/// The network runs once more on the position after each of its best few moves (play/successors.h).
struct Successors {
  static constexpr int kMostMoves = 8;

  int moves = 4;
  /// A move's rank is the log of its `p`, plus this times its chance to win by that second pass.
  double weight = 16;
};

/// The default has no steps: the model's own distribution is sampled. The steps run in the order
/// of the fields, except that the calibration's use of the helper comes after the draw rule.
struct MovePolicy {
  std::optional<Calibration> calibration = {};
  DrawRule draw_rule = DrawRule::None;
  /// Raise the odds of a mate in one. A model overlooks it where games rarely go, as people do not.
  bool takes_mates = false;
  /// Follow the helper against a lone king. Games hold too few such endings to learn them from,
  /// since people resign them.
  bool lone_king = false;
  /// Play the first move instead of sampling, unless a temperature is given.
  bool first_move = false;
  /// With `first_move`: choose among the first few by the positions that they lead to.
  std::optional<Successors> successors = {};

  /// The helper that is asked for. There is one exactly if needs_helper().
  std::optional<HelperId> helper = {};
  /// The helper that is used because that one is not at hand. It is never stored.
  std::optional<HelperId> stand_in = {};

  bool needs_helper() const { return lone_king || (calibration && calibration->uses_helper()); }

  /// Notes the helper that was found, which is a stand-in unless it has the identity asked for.
  void use_helper(const HelperId& found) {
    if (helper && found.identity != helper->identity) stand_in = found;
  }

  /// An Error unless the steps fit together and suit that kind of model.
  void check(bool engine_trained) const;

  /// Without the calibration, which a model file keeps under a key of its own.
  Json to_json() const;
  static MovePolicy from_json(const Json& json, std::optional<Calibration> calibration);

  /// What `hunch model calibrate` fits and stores: every step that a human model can have, or
  /// without a helper those that need none.
  static MovePolicy calibrated(Calibration calibration, std::optional<HelperId> helper);
};

}  // namespace hunch
