#include "model/family.h"

#include "model/squares/settings.h"
#include "model/tokens/board_encoder.h"
#include "model/trunks/transformer.h"

namespace hunch {
namespace {

/// It starts with the parts that several families share.
struct Parts {
  std::vector<PartSetting> settings = settings_of<SquareSettings>();
  std::vector<PartSetting> loss_settings;
  Registry<EncoderMaker> encoders{"encoder", {{"board", make_board_encoder}}};
  Registry<SquareFeature> features{"feature", {}};
  Registry<Trunk> trunks{"trunk", {{"transformer", transformer_trunk}}};
  std::vector<AttentionBias> attention_biases;
  Registry<PolicyHead> policies{"policy", {{"none", {}}}};
  Registry<ActionValuesMaker> action_values{"kind of action values", {{"none", nullptr}}};
  Named<Head> switched_heads;
  Registry<Head> side_heads{"side head", {}};
};

Parts& all_parts() {
  static Parts parts;
  return parts;
}

}  // namespace

bool add_family(const Family& family) {
  Parts& all = all_parts();
  const auto append = [](auto& list, const auto& more) {
    list.insert(list.end(), more.begin(), more.end());
  };
  const auto enter = [](auto& registry, const auto& named) {
    for (const auto& [name, part] : named) registry.add(name, part);
  };
  append(all.settings, family.settings);
  append(all.loss_settings, family.loss_settings);
  enter(all.encoders, family.encoders);
  enter(all.features, family.features);
  enter(all.trunks, family.trunks);
  append(all.attention_biases, family.attention_biases);
  enter(all.policies, family.policies);
  enter(all.action_values, family.action_values);
  for (const auto& [name, head] : family.heads) {
    if (head.wanted != nullptr) {
      all.switched_heads.emplace_back(name, head);
    } else {
      all.side_heads.add(name, head);
    }
  }
  return true;
}

std::span<const PartSetting> model_part_settings() { return all_parts().settings; }
std::span<const PartSetting> loss_part_settings() { return all_parts().loss_settings; }
const Registry<EncoderMaker>& encoders() { return all_parts().encoders; }
const Registry<SquareFeature>& extra_features() { return all_parts().features; }
const Registry<Trunk>& trunks() { return all_parts().trunks; }
std::span<const AttentionBias> attention_biases() { return all_parts().attention_biases; }
const Registry<PolicyHead>& policy_heads() { return all_parts().policies; }
const Registry<ActionValuesMaker>& action_value_kinds() { return all_parts().action_values; }

Named<const Head*> heads_of(const ModelSpec& spec) {
  Named<const Head*> heads;
  for (const auto& [name, head] : all_parts().switched_heads) {
    if (head.wanted(spec)) heads.emplace_back(name, &head);
  }
  for (const std::string& name : spec.side_heads) {
    if (std::ranges::count(spec.side_heads, name) > 1)
      fail("model.side_heads names {} twice", quote(name));
    heads.emplace_back(name, &all_parts().side_heads.at(name));
  }
  return heads;
}

std::unique_ptr<Encoder> make_encoder(const ModelSpec& spec) {
  return encoders().at(spec.encoder)(spec);
}

}  // namespace hunch
