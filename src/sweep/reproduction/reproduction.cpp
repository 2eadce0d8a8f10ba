// Does a reproduction's steps. Each leaves what it printed in steps/NAME.json, and is then done.
#include "sweep/reproduction/reproduction.h"

#include "data/selection/inputs.h"
#include "sweep/reproduction/reproduction_report.h"
#include "util/hash.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

constexpr std::string_view kFolderWord = "$DIR";

/// In one line, however the recipe broke it.
std::string tidied(const std::string& command) {
  std::string line;
  for (const std::string_view word : split_words(command))
    line += (line.empty() ? "" : " ") + std::string(word);
  return line;
}

/// Empty without any.
std::string hash_of_inputs(std::span<const fs::path> paths) {
  if (paths.empty()) return "";
  for (const fs::path& path : paths) {
    if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path) && !fs::is_directory(path)))
      fail("{} can be read only once, and a reproduction needs files to resume from",
           path.string());
  }
  return to_hex(Inputs::resolve(paths).content_hash());
}

class Reproduction {
 public:
  Reproduction(const ReproductionRequest& request, const Commands& commands)
      : request_(request),
        commands_(commands),
        recipe_(read_recipe(request)),
        folder_(fs::absolute(request.folder).lexically_normal()),
        threads_(thread_count(request.threads)),
        data_hash_(hash_of_inputs(request.data)),
        puzzles_hash_(hash_of_inputs({&request.puzzles, request.puzzles.empty() ? 0U : 1U})) {
    if (fs::exists(folder_) && !fs::is_directory(folder_ / "steps") &&
        !(fs::is_directory(folder_) && fs::is_empty(folder_)))
      fail("{} holds other files; choose a new or empty folder", request.folder.string());
    for (RecipeStep& step : recipe_.steps) {
      step.command = tidied(step.command);
      as_step(step, [&] {
        commands.check(words_of(step));
        costs_.push_back(cost_of(step, commands, threads_));
      });
    }
  }

  Json run() {
    std::optional<File> lock;
    if (!request_.dry_run) {
      create_folder(folder_ / "steps");
      lock.emplace(lock_folder(folder_ / "steps"));
    }
    std::vector<StepCost> left;
    for (size_t i = 0; i < costs_.size(); ++i) {
      if (!recall(recipe_.steps[i])) left.push_back(costs_[i]);
    }
    const Json cost = total_cost(left, threads_);
    note(cost_in_words(cost));
    if (request_.dry_run) return {{"cost", cost}, {"steps", steps_json(recipe_, results_)}};

    for (size_t i = 0; i < costs_.size(); ++i) {
      const RecipeStep& step = recipe_.steps[i];
      if (results_.printed.contains(step.name)) continue;
      const std::string heading = fmt::format("step {} of {}, {}", i + 1, costs_.size(), step.name);
      if (const auto reason = reason_to_skip(step)) {
        note(fmt::format("{}, is skipped: {}", heading, *reason));
        results_.skipped[step.name] = *reason;
      } else {
        note(fmt::format("{}: hunch {}", heading, step.command));
        as_step(step, [&] { perform(step); });
      }
    }
    return write_reproduction_report(recipe_, costs_, results_, request_);
  }

 private:
  static void as_step(const RecipeStep& step, const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      fail("the step {}: {}", step.name, error.what());
    }
  }

  fs::path record_file(const RecipeStep& step) const {
    return folder_ / "steps" / (step.name + ".json");
  }

  /// Paths go in only after the command is split, so that each stays one word.
  std::vector<std::string> words_of(const RecipeStep& step) const {
    std::vector<std::string> words;
    for (const std::string_view word : split_words(step.command)) {
      if (word == "$DATA") {
        if (request_.data.empty()) fail("it needs --data");
        for (const fs::path& path : request_.data) words.push_back(fs::absolute(path).string());
      } else if (word == "$PUZZLES") {
        if (request_.puzzles.empty()) fail("it needs --puzzles");
        words.push_back(fs::absolute(request_.puzzles).string());
      } else if (word == "$ENGINE") {
        if (!request_.engine.empty()) words.insert(words.end(), {"--engine", request_.engine});
      } else {
        words.push_back(with_folder(std::string(word)));
      }
    }
    return words;
  }

  /// A setting's value is TOML, so there the path is quoted: data.test=[$DIR/test].
  std::string with_folder(std::string word) const {
    const size_t start = word.find(kFolderWord);
    if (start == std::string::npos) return word;
    const size_t end = start == 0 ? word.size() : std::min(word.find(']', start), word.size());
    const size_t rest = std::min(start + kFolderWord.size() + 1, end);
    const std::string path = (folder_ / word.substr(rest, end - rest)).string();
    return word.replace(start, end - start, start == 0 ? path : to_text(path));
  }

  /// What a step's result follows from, apart from the steps before it.
  Json identity_of(const RecipeStep& step) const {
    const auto reads = [&](const char* word) {
      return step.command.find(word) != std::string::npos;
    };
    return {
        {"command", step.command},
        {"inputs", (reads("$DATA") ? data_hash_ : "") + (reads("$PUZZLES") ? puzzles_hash_ : "")}};
  }

  /// Whether it is done already.
  bool recall(const RecipeStep& step) {
    if (!fs::exists(record_file(step))) return false;
    as_step(step, [&] {
      const Json record = parse_json(read_file(record_file(step)));
      if (!record.is_object() || !record.contains("result"))
        fail("{} is damaged; remove it to do the step again", record_file(step).string());
      const Json wanted = identity_of(step);
      if (record.value("command", Json()) != wanted["command"]) {
        fail("it was done as {}, and is now {}; give the same flags, or choose another folder",
             to_text(record.value("command", Json())), to_text(wanted["command"]));
      }
      if (record.value("inputs", Json()) != wanted["inputs"])
        fail("it was done with other files; give the same ones, or choose another folder");
      results_.printed[step.name] = record["result"];
    });
    return results_.printed.contains(step.name);
  }

  std::optional<std::string> reason_to_skip(const RecipeStep& step) const {
    for (const auto& [name, reason] : results_.skipped) {
      for (const char next : {' ', '/', ']'}) {
        if ((step.command + ' ').find(fmt::format("{}/{}{}", kFolderWord, name, next)) !=
            std::string::npos)
          return reason;
      }
    }
    return results_.why_unmet(step.needs);
  }

  void perform(const RecipeStep& step) {
    Json record = identity_of(step);
    record["result"] = results_.printed[step.name] = commands_.run(words_of(step));
    write_file_atomically(record_file(step), to_text(record) + '\n');
    // A run catches Ctrl-C to save its checkpoint. A later step may never look for it.
    release_interrupts();
    if (interrupted()) fail("interrupted; the same command goes on from here");
  }

  const ReproductionRequest& request_;
  const Commands& commands_;
  Recipe recipe_;
  fs::path folder_;
  int threads_;
  std::string data_hash_;
  std::string puzzles_hash_;
  std::vector<StepCost> costs_;  ///< Of each of the recipe's steps.
  StepResults results_;
};

}  // namespace

Json reproduce(const ReproductionRequest& request, const Commands& commands) {
  return Reproduction(request, commands).run();
}

}  // namespace hunch
