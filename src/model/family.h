#pragma once

#include "model/encoder.h"
#include "model/heads/head.h"
#include "model/squares/features.h"
#include "model/trunks/trunk.h"
#include "util/registry.h"

namespace hunch {

using EncoderMaker = std::unique_ptr<Encoder> (*)(const ModelSpec&);
using ActionValuesMaker = std::unique_ptr<ActionValues> (*)(const ModelSpec&);

/// The names must be literals.
template <class T>
using Named = std::vector<std::pair<std::string_view, T>>;

/// The parts that one system brings. A preset chooses among the parts of all families by name.
struct Family {
  std::vector<PartSetting> settings = {};       ///< Its keys in [model], from settings_of().
  std::vector<PartSetting> loss_settings = {};  ///< Its keys in [train].
  Named<EncoderMaker> encoders = {};            ///< For `model.encoder`.
  Named<SquareFeature> features = {};           ///< For `model.extra_features`.
  Named<Trunk> trunks = {};                     ///< For `model.trunk`.
  std::vector<AttentionBias> attention_biases = {};
  Named<PolicyHead> policies = {};              ///< For `model.policy`.
  Named<ActionValuesMaker> action_values = {};  ///< For `model.action_values`.
  Named<Head> heads = {};
};

/// Call it in a global's initialiser, so that it happens before main() and needs no lock.
bool add_family(const Family& family);

// The parts of all families, and the shared ones.

const Registry<EncoderMaker>& encoders();
const Registry<SquareFeature>& extra_features();
const Registry<Trunk>& trunks();
std::span<const AttentionBias> attention_biases();
const Registry<PolicyHead>& policy_heads();
/// The maker for "none" is null.
const Registry<ActionValuesMaker>& action_value_kinds();

/// Those that the spec's settings ask for, then those that `model.side_heads` names.
Named<const Head*> heads_of(const ModelSpec& spec);

}  // namespace hunch
