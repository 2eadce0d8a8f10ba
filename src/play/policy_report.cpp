#include "play/policy_report.h"

#include <fmt/ranges.h>

namespace hunch {
namespace {

std::string helper_words(const MovePolicy& policy) {
  const auto words = [](const HelperId& helper) {
    return fmt::format("{} ({})", helper.name, helper.identity.substr(0, 8));
  };
  return policy.stand_in
             ? fmt::format("{} standing in for {}", words(*policy.stand_in), words(*policy.helper))
             : words(*policy.helper);
}

std::vector<std::string> step_words(const MovePolicy& policy) {
  std::vector<std::string> steps;
  if (policy.calibration) steps.emplace_back("calibrated");
  if (policy.draw_rule == DrawRule::ByRating)
    steps.emplace_back("avoids drawing a won game, by rating");
  if (policy.draw_rule == DrawRule::RankLast)
    steps.emplace_back("ranks last the moves that draw a won game");
  if (policy.takes_mates) steps.emplace_back("favours a mate in one, by rating");
  std::vector<std::string> uses;
  if (policy.calibration && policy.calibration->uses_helper())
    uses.push_back(fmt::format("above {}", policy.calibration->help_from()));
  if (policy.lone_king) uses.emplace_back("against a lone king");
  if (!uses.empty())
    steps.push_back(fmt::format("helped {} by {}", fmt::join(uses, " and "), helper_words(policy)));
  return steps;
}

std::string choice_words(double temperature, double top_p, bool has_steps) {
  if (temperature == 0) return has_steps ? "then its top move" : "its own top move";
  std::string words = has_steps ? "then that distribution" : "its own distribution";
  if (temperature != 1) words += fmt::format(" at temperature {}", temperature);
  if (top_p != 1) words += fmt::format(" cut at top-p {}", top_p);
  return words;
}

}  // namespace

PolicyReport report_policy(const std::optional<MovePolicy>& policy, const Sampling& sampling) {
  std::vector<std::string> steps =
      policy ? step_words(*policy) : std::vector<std::string>{"whatever the outside program does"};
  const double temperature = sampling.temperature_for(policy && policy->first_move);
  if (policy && policy->successors && temperature == 0) {
    steps.push_back(
        fmt::format("scores the positions after its best {} moves", policy->successors->moves));
  }
  steps.push_back(choice_words(temperature, sampling.top_p, !steps.empty()));
  if (sampling.loses_on_time) steps.emplace_back("may lose on time");
  const std::string summary = fmt::to_string(fmt::join(steps, "; "));

  Json json = {{"summary", summary}};
  if (policy) {
    json["calibration"] = policy->calibration ? policy->calibration->to_json() : Json();
    json.update(policy->to_json());
    json["stand_in"] = policy->stand_in ? policy->stand_in->to_json() : Json();
  }
  json["temperature"] = temperature;
  json["top_p"] = sampling.top_p;
  if (sampling.loses_on_time) json["loses_on_time"] = true;
  return {summary, json};
}

PolicyReport report_policy_of_p(const std::optional<MovePolicy>& policy, bool first_move) {
  const Sampling sampling = {.temperature = first_move ? 0 : 1};
  if (!policy) return report_policy(policy, sampling);
  MovePolicy used = {.first_move = first_move};
  if (policy->draw_rule == DrawRule::RankLast) used.draw_rule = DrawRule::RankLast;
  return report_policy(used, sampling);
}

}  // namespace hunch
