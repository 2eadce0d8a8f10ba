// The benchmarks that need a peer. ./run starts them.
#include <algorithm>
#include <iostream>

#include "contest.h"
#include "util/os/system.h"

namespace hunch {
namespace {

using Words = std::vector<std::string>;

bool take_flag(Words& words, std::string_view flag) { return std::erase(words, flag) > 0; }

std::string take_option(Words& words, std::string_view flag, std::string otherwise) {
  const auto found = std::ranges::find(words, flag);
  if (words.end() - found < 2) return otherwise;
  otherwise = found[1];
  words.erase(found, found + 2);
  return otherwise;
}

/// False on wrong usage.
bool run(std::string_view task, Words words) {
  keep_freed_memory();
  const auto no_flags = [&] {
    return std::ranges::none_of(words,
                                [](const std::string& word) { return word.starts_with('-'); });
  };
  if (task == "bench-peers") {
    const bool quick = take_flag(words, "--quick");
    const bool json = take_flag(words, "--json");
    if (!no_flags()) return false;
    if (words.empty())
      words = {"hunch", "scaling-medium", "recurrent", "chess-gpt-30m", "chessbook-mini"};
    race_peers(quick, json, words);
  } else if (task == "bench") {
    const std::string maia1 = take_option(words, "--maia1", "");
    if (!no_flags() || words.size() > 1) return false;
    race_prediction(words.empty() ? std::string(kDefaultModel) : words[0], maia1);
  } else {
    const std::string preset = take_option(words, "--preset", "hunch");
    const std::string precision = take_option(words, "--precision", "auto");
    if (task != "bench-training" || !no_flags() || words.empty()) return false;
    race_training(preset, precision, words);
  }
  return true;
}

}  // namespace
}  // namespace hunch

int main(int argc, char** argv) {
  try {
    if (argc > 1 && hunch::run(argv[1], {argv + 2, argv + argc})) return 0;
    std::cerr << "wrong usage; see `./run help`\n";
    return 2;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
