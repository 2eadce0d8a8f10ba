#include "train/examples/single_pass.h"

#include <algorithm>
#include <unordered_map>

#include "data/store/game_codec.h"
#include "util/progress.h"

namespace hunch {
namespace {

/// For each game that occurs more than once, which of its plies have been taken.
using TakenPlies = std::unordered_map<uint64_t, std::vector<bool>>;

TakenPlies find_repeated_games(std::span<const Source> sources) {
  std::vector<uint64_t> identities;
  for (const Source& source : sources) {
    source.selection.for_each_record(
        [&](std::string_view record) { identities.push_back(game_identity(record)); });
  }
  std::ranges::sort(identities);
  TakenPlies repeated;
  for (size_t i = 1; i < identities.size(); ++i) {
    if (identities[i] == identities[i - 1]) repeated.try_emplace(identities[i]);
  }
  return repeated;
}

/// Returns false if the ply had been taken before.
bool take_ply(std::vector<bool>& taken, size_t ply) {
  taken.resize(std::max(taken.size(), ply + 1));
  if (taken[ply]) return false;
  taken[ply] = true;
  return true;
}

}  // namespace

std::vector<PositionSubset> distinct_positions(std::span<const Source> sources,
                                               const Sampler::Wanted& wanted, bool whole_games) {
  TakenPlies repeated = find_repeated_games(sources);
  std::vector<PositionSubset> subsets;
  uint64_t unwanted = 0;
  uint64_t copies = 0;
  GameRecord game;
  for (const Source& source : sources) {
    const Selection& selection = source.selection;
    PositionSubset& subset = subsets.emplace_back();
    uint64_t index = 0;
    selection.for_each_record([&](std::string_view record) {
      decode_game(record, game);
      const auto found = repeated.find(game_identity(record));
      std::vector<bool>* taken = found == repeated.end() ? nullptr : &found->second;
      const bool begun = whole_games && taken != nullptr && !taken->empty();
      for (int place = 0; place < selection.positions_of(game); ++place, ++index) {
        const int ply = selection.ply_of(game, place);
        const Label* label = selection.label_of(game, ply);
        if (!wanted(game, label)) {
          ++unwanted;
        } else if ((begun && label == nullptr) || (taken != nullptr && !take_ply(*taken, ply))) {
          ++copies;
        } else {
          subset.add(index);
        }
      }
    });
  }
  if (unwanted + copies > 0) {
    note(
        fmt::format("the single pass leaves out {} positions that are given more than once, and {} "
                    "that this model cannot learn from",
                    with_commas(copies), with_commas(unwanted)));
  }
  return subsets;
}

}  // namespace hunch
