#include <algorithm>

#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "play/helper.h"
#include "play/policy_report.h"
#include "predict/network_predictor.h"

namespace hunch {
namespace {

struct PolicyFlags {
  std::string model{kDefaultModel};
  std::vector<std::string> steps;
  std::string helper;
  fs::path output;
  bool overwrite = false;
  bool json = false;

  bool uses(std::string_view step) const { return std::ranges::find(steps, step) != steps.end(); }
};

void add_flags(CLI::App& command, PolicyFlags& options) {
  add_model_flag(command, options.model);
  command
      .add_option("--use", options.steps,
                  "All the steps that it is to have, between commas, or 'none'")
      ->delimiter(',')
      ->transform(
          one_of({"calibration", "avoid-draws", "take-mates", "lone-king", "successors", "none"}))
      ->required();
  command.add_option("--helper", options.helper,
                     "The engine-trained model for lone-king (default: the one it has, or strong)");
  command.add_option("-o,--output", options.output, "The model to write")->required();
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
}

HelperId choose_helper(const PolicyFlags& options, const MovePolicy& before) {
  if (options.helper.empty())
    return before.helper ? *before.helper : load_helper(std::string(kStrongModel)).id;
  HelperId helper = load_helper(options.helper).id;
  if (options.uses("calibration") && before.calibration->uses_helper() &&
      helper.identity != before.helper->identity) {
    fail(
        "the calibration of {} was fitted with another helper; fit it again with `hunch model "
        "calibrate --helper`",
        options.model);
  }
  return helper;
}

MovePolicy choose_policy(const PolicyFlags& options, const Model& model) {
  const MovePolicy before = model.move_policy();
  MovePolicy policy = {.takes_mates = options.uses("take-mates"),
                       .lone_king = options.uses("lone-king"),
                       .first_move = before.first_move};
  if (model.spec.engine_trained &&
      (policy.takes_mates || policy.lone_king || options.uses("calibration")))
    fail("{} is engine-trained, so avoid-draws and successors are the only steps that it can have",
         options.model);
  if (options.uses("successors")) {
    if (!model.spec.engine_trained ||
        !make_network_predictor(model, options.model, {})->estimate(Game(), {}).wdl)
      fail("{} cannot score successors: that takes an engine-trained model with values",
           options.model);
    policy.successors = before.successors.value_or(Successors{});
  }
  if (options.uses("calibration")) {
    if (!before.calibration)
      fail("{} has no calibration to keep; `hunch model calibrate` fits one", options.model);
    policy.calibration = before.calibration;
  }
  if (options.uses("avoid-draws"))
    policy.draw_rule = model.spec.engine_trained ? DrawRule::RankLast : DrawRule::ByRating;
  if (policy.needs_helper()) {
    policy.helper = choose_helper(options, before);
  } else if (!options.helper.empty()) {
    throw CLI::ValidationError("none of these steps has a use for --helper");
  }
  return policy;
}

void run(const PolicyFlags& options) {
  if (options.uses("none") && options.steps.size() > 1)
    throw CLI::ValidationError("--use none does not go with other steps");
  OutputFiles outputs(options.overwrite, {options.model, options.helper});
  AtomicFile& output = outputs.claim(options.output);
  Model model = load_model(options.model);
  model.stored_policy = choose_policy(options, model);
  output.finish_with(model_bytes(model));
  const PolicyReport policy = report_policy(model.stored_policy);
  print_report({{"model", options.output.string()},
                {"move_policy", options.json ? policy.json : Json(policy.summary)}},
               options.json);
}

}  // namespace

void add_policy_command(CLI::App& model) {
  add_command<PolicyFlags>(model, "policy", "Set the steps from a model's prediction to its move",
                           add_flags, run);
}

}  // namespace hunch
