#include "chess/movegen.h"
#include "chess/notation.h"
#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "util/os/system.h"
#include "util/stopwatch.h"
#include "util/threads/thread_pool.h"

namespace hunch {
namespace {

struct PerftFlags {
  std::string fen{kStartFen};
  int depth = 0;
  bool divide = false;
  int threads = 0;
  bool json = false;
};

void add_flags(CLI::App& command, PerftFlags& options) {
  command.add_option("--fen", options.fen, "The position (default: the start)");
  command.add_option("--depth", options.depth, "Plies")->required()->check(within({0, 20}));
  command.add_flag("--divide", options.divide, "Also give the count after each move");
  add_threads_flag(command, options.threads);
  add_json_flag(command, options.json);
}

void run(const PerftFlags& options) {
  const Position position = Position::from_fen(options.fen);
  const Stopwatch stopwatch;
  const MoveList moves(position);
  std::vector<uint64_t> counts(options.depth == 0 ? 0 : moves.size());
  ThreadPool(thread_count(options.threads)).for_each(counts.size(), [&](size_t i) {
    counts[i] = perft(position.after(moves[static_cast<int>(i)]), options.depth - 1);
  });

  uint64_t nodes = options.depth == 0 ? 1 : 0;
  Json by_move = Json::object();
  for (size_t i = 0; i < counts.size(); ++i) {
    nodes += counts[i];
    by_move[to_uci(moves[static_cast<int>(i)])] = counts[i];
  }
  Json report = {{"nodes", nodes}, {"seconds", stopwatch.seconds()}};
  if (options.divide) report["moves"] = by_move;
  print_report(report, options.json);
}

}  // namespace

void add_perft_command(CLI::App& app) {
  add_command<PerftFlags>(app, "perft", "Count move sequences, to check the rules", add_flags, run);
}

}  // namespace hunch
