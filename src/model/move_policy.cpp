#include "model/move_policy.h"

#include <algorithm>

#include "util/error.h"
#include "util/text.h"

namespace hunch {
namespace {

/// A model file may come from anyone, so it cannot name a file outside its own folder.
bool is_bare_name(std::string_view name) {
  return !name.empty() && name != "." && name != ".." &&
         std::ranges::none_of(name, [](unsigned char letter) {
           return letter < ' ' || letter == '/' || letter == '\\' || letter == ':';
         });
}

bool is_identity(std::string_view text) {
  return text.size() == 16 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

}  // namespace

void MovePolicy::check(bool engine_trained) const {
  if (engine_trained &&
      (calibration || takes_mates || lone_king || draw_rule == DrawRule::ByRating))
    fail("its move policy depends on a rating, which an engine-trained model does not have");
  if (!engine_trained && draw_rule == DrawRule::RankLast)
    fail("its move policy ranks draws last, which only an engine-trained model's can");
  if (successors && !(engine_trained && first_move))
    fail("its move policy scores successors, which only an engine-trained model's can");
  if (successors && (successors->moves < 2 || successors->moves > Successors::kMostMoves ||
                     successors->weight < 0)) {
    fail("its move policy must score from 2 to {} successors, with a weight of 0 or more",
         Successors::kMostMoves);
  }
  if (needs_helper() != helper.has_value())
    fail("its move policy must name a helper if, and only if, a step uses one");
  if (helper && !(is_bare_name(helper->name) && is_identity(helper->identity)))
    fail("its helper needs a name that is no path, and an identity of 16 hexadecimal digits");
}

Json MovePolicy::to_json() const {
  return {
      {"draw_rule", kDrawRuleNames[static_cast<size_t>(draw_rule)]},
      {"takes_mates", takes_mates},
      {"lone_king", lone_king},
      {"first_move", first_move},
      {"successors",
       successors ? Json{{"moves", successors->moves}, {"weight", successors->weight}} : Json()},
      {"helper", helper ? helper->to_json() : Json()}};
}

MovePolicy MovePolicy::from_json(const Json& json, std::optional<Calibration> calibration) {
  try {
    MovePolicy policy{std::move(calibration),
                      static_cast<DrawRule>(index_of_name(
                          "draw rule", json.at("draw_rule").get<std::string>(), kDrawRuleNames)),
                      json.value("takes_mates", false), json.at("lone_king").get<bool>(),
                      json.at("first_move").get<bool>()};
    if (const Json given = json.value("successors", Json()); !given.is_null())
      policy.successors = {given.at("moves").get<int>(), given.at("weight").get<double>()};
    if (const Json& helper = json.at("helper"); !helper.is_null()) {
      policy.helper =
          HelperId{helper.at("name").get<std::string>(), helper.at("identity").get<std::string>()};
    }
    // To pass over a step would be to play something other than what the file asks for.
    const Json known = policy.to_json();
    for (const auto& item : json.items()) {
      if (!known.contains(item.key()))
        fail("its move policy has the unknown step {}: update Hunch", quote(item.key()));
    }
    return policy;
  } catch (const Json::exception&) {
    fail("its move policy is damaged");
  }
}

MovePolicy MovePolicy::calibrated(Calibration calibration, std::optional<HelperId> helper) {
  const bool helped = helper.has_value();
  return {.calibration = std::move(calibration),
          .draw_rule = DrawRule::ByRating,
          .takes_mates = true,
          .lone_king = helped,
          .helper = std::move(helper)};
}

}  // namespace hunch
