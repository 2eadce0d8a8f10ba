#include "uci/engine.h"

#include <algorithm>
#include <cmath>
#include <istream>
#include <ostream>

#include "chess/movegen.h"
#include "chess/notation.h"
#include "engine/score.h"
#include "play/player.h"
#include "play/policy_report.h"
#include "uci/commands.h"
#include "uci/options.h"
#include "uci/output.h"
#include "util/io/line_reader.h"
#include "util/os/system.h"
#include "util/stopwatch.h"

namespace hunch {
namespace {

constexpr int kDeepestPerft = 20;
constexpr int kMostThreads = 1024;

class Engine {
 public:
  Engine(std::ostream& out, UciSettings settings)
      : out_(out), settings_(std::move(settings)), predictor_(open_predictor(settings_.model)) {
    add_options();
    new_game();
  }

  /// False after "quit".
  bool handle(const Line& line) {
    const std::vector<std::string_view> words = split_words(line.text);
    try {
      // The line may have been a position, so "go" must not answer from the one before it.
      if (line.too_long) game_.reset();
      check_length(line);
      // The protocol asks for unknown words in front of a command to be passed over.
      for (Words rest = words; !rest.empty(); rest = rest.subspan(1)) {
        if (rest[0] == "quit") return false;
        if (dispatch(rest[0], rest.subspan(1))) return true;
      }
      if (!words.empty())
        fail("unknown command {}; `hunch --help` lists what else Hunch does", quote(line.text));
    } catch (const std::exception& error) {
      report(error);
    }
    return true;
  }

  /// At the end of the input, a move that is being waited for still comes.
  void finish() { out_.finish(); }

 private:
  void say(std::string_view line) { out_.say(line); }
  void report(const std::exception& error) {
    say(fmt::format("info string error: {}", error.what()));
  }

  bool dispatch(std::string_view command, Words arguments) {
    if (command == "uci") {
      say(fmt::format("id name Hunch {}\nid author The Hunch authors\n{}uciok", HUNCH_VERSION,
                      options_.declarations()));
    } else if (command == "isready") {
      say("readyok");
    } else if (command == "setoption") {
      set_option(arguments);
    } else if (command == "ucinewgame") {
      new_game();
    } else if (command == "position") {
      // Left empty if the new one is refused, so that "go" cannot answer from the old position.
      game_.reset();
      game_ = read_position(arguments);
    } else if (command == "go") {
      go(GoCommand::read(arguments));
    } else if (command == "stop") {
      out_.release();
    } else if (command == "ponderhit") {
      if (wait_after_ponder_) out_.release_after(*std::exchange(wait_after_ponder_, std::nullopt));
    } else {
      return command == "debug" || command == "register";
    }
    return true;
  }

  void add_options() {
    options_.add_check("UCI_LimitStrength", limit_strength_,
                       [this](bool on) { limit_strength_ = on; });
    settings_.elo = std::clamp(settings_.elo, kLowestElo, kHighestElo);
    options_.add_spin("UCI_Elo", settings_.elo, kLowestElo, kHighestElo,
                      [this](int elo) { settings_.elo = elo; });
    options_.add_string("UCI_Opponent", "", [this](std::string_view text) {
      // Title, rating, "human" or "computer", then the name.
      const auto words = split_words(text);
      opponent_elo_ = words.size() > 1 ? parse_number<int>(words[1]) : std::nullopt;
      if (opponent_elo_ <= 0 || opponent_elo_ > kHighestRating) opponent_elo_.reset();
    });
    options_.add_check("UCI_ShowWDL", show_wdl_, [this](bool on) { show_wdl_ = on; });
    options_.add_spin("MultiPV", lines_, 1, 256, [this](int lines) { lines_ = lines; });
    Sampling& sampling = settings_.sampling;
    options_.add_number("Temperature", sampling.temperature, 0, 100,
                        [&](std::optional<double> value) { sampling.temperature = value; });
    options_.add_number("TopP", sampling.top_p, 0, 1,
                        [&](std::optional<double> value) { sampling.top_p = value.value_or(1); });
    options_.add_spin("Seed", settings_.seed ? static_cast<int>(*settings_.seed) : -1, -1,
                      std::numeric_limits<int>::max(), [this](int seed) {
                        settings_.seed = seed < 0 ? std::nullopt : std::optional<uint64_t>(seed);
                        reseed();
                      });
    options_.add_string("Model", settings_.model.model, [this](std::string_view name) {
      open({std::string(name.empty() ? kDefaultModel : name), settings_.model.options});
      announced_ = false;
    });
    options_.add_spin("Threads", 1, 1, kMostThreads, [this](int asked) {
      ModelChoice choice = settings_.model;
      const int threads = std::min(asked, thread_count());
      if (std::exchange(choice.options.threads, threads) != threads) open(choice);
    });
    result_ = settings_.model.options.result.value_or(OwnResult::Win);
    options_.add_combo("Result", kOwnResultNames, static_cast<size_t>(result_),
                       [this](size_t result) { result_ = static_cast<OwnResult>(result); });
    options_.add_check("Wait", waits_, [this](bool on) { waits_ = on; });
    options_.add_check("LoseOnTime", false,
                       [this](bool on) { settings_.sampling.loses_on_time = on; });
    options_.add_spin("MaxWait", longest_wait_ms_, 0, 3'600'000,
                      [this](int ms) { longest_wait_ms_ = ms; });
    options_.add_spin("Move Overhead", overhead_ms_, 0, 60'000,
                      [this](int ms) { overhead_ms_ = ms; });
    options_.add_check("UCI_AnalyseMode", analyses_, [this](bool on) { analyses_ = on; });
    // GUIs set these on every engine. Without a search there is nothing for them to change.
    options_.add_spin("Hash", 16, 1, 33'554'432, [](int) {});
    options_.add_string("SyzygyPath", "", [](std::string_view) {});
    // Tells a GUI that "go ponder" is understood.
    options_.add_check("Ponder", false, [](bool) {});
  }

  void open(const ModelChoice& choice) {
    predictor_ = open_predictor(choice);
    settings_.model = choice;
  }

  void set_option(Words words) {
    if (words.empty() || words[0] != "name") fail("expected: setoption name NAME value VALUE");
    const auto value = std::ranges::find(words, "value");
    options_.set(text_of({words.begin() + 1, value}),
                 value == words.end() ? "" : text_of({value + 1, words.end()}));
  }

  void reseed() { player_ = Player(settings_.seed ? *settings_.seed : fresh_seed()); }

  void new_game() {
    game_.emplace();
    base_time_ = 0;
    reseed();
  }

  void go(const GoCommand& command) {
    out_.release();
    if (command.perft && game_) {
      if (*command.perft < 0 || *command.perft > kDeepestPerft)
        fail("perft's depth must be from 0 to {}", kDeepestPerft);
      say(fmt::format("Nodes searched: {}", perft(game_->position(), *command.perft)));
      return;
    }
    // Whatever goes wrong, the GUI gets its answer.
    std::optional<Decision> decision;
    try {
      if (!game_) fail("there is no position: the last one was refused");
      decision = choose(*game_, command);
    } catch (const Error& error) {
      report(error);
    }
    out_.hold(decision ? to_uci(decision->move) : "0000");
    const double wait = decision && waits_ && !analyses_ ? wait_for(*decision, command) : 0;
    wait_after_ponder_ = command.ponder && !command.infinite ? std::optional(wait) : std::nullopt;
    if (!command.infinite && !command.ponder) out_.release_after(wait);
  }

  /// The overhead is time that the move will take on its way, so it comes off every allowance.
  double wait_for(const Decision& decision, const GoCommand& command) const {
    if (decision.runs_out_of_time) return decision.seconds + kSurelyLate;
    const double overhead = overhead_ms_ / 1000.0;
    Context spendable;
    const auto& clock = command.clocks[game_->position().turn()];
    if (clock && !settings_.sampling.loses_on_time) spendable.clock = *clock - overhead;
    return std::min({decision.seconds, longest_wait_ms_ / 1000.0, longest_safe_wait(spendable),
                     0.9 * command.move_time.value_or(HUGE_VAL) - overhead});
  }

  Context context_for(const Position& position, const GoCommand& command) {
    const Color us = position.turn();
    const int elo = limit_strength_ ? settings_.elo : kHighestElo;
    Context context{elo, opponent_elo_.value_or(elo), {}, command.clocks[us], command.clocks[~us]};
    context.result = result_;
    context.pair_clocks();
    if (!context.clock) return context;
    // UCI never says what the clocks started at. The first that a game shows is the best guess.
    if (base_time_ == 0 || position.move_number() == 1) base_time_ = std::max(*context.clock, 1.0);
    context.time_control = {base_time_, command.increments[us]};
    return context;
  }

  /// Nothing if the game is over.
  std::optional<Decision> choose(const Game& game, const GoCommand& command) {
    if (!std::exchange(announced_, true)) {
      say("info string model " + predictor_->name());
      say("info string move policy: " + report_policy(predictor_->move_policy()).summary);
    }
    const Stopwatch stopwatch;
    const Context context = context_for(game.position(), command);
    Prediction prediction = predictor_->predict(game, context);
    std::vector<MovePrediction>& moves = prediction.moves;
    if (moves.empty()) {
      say(game.position().in_check() ? "info depth 0 score mate 0" : "info depth 0 score cp 0");
      return std::nullopt;
    }

    std::string probabilities = "info string p";
    for (const MovePrediction& move : moves)
      probabilities += fmt::format(" {}={:.4f}", to_uci(move.move), move.p);

    restrict_to(command.search_moves, game.position(), moves);
    // Analysis and full strength want the best guess, not a sample.
    const bool samples = limit_strength_ && !command.infinite && !analyses_;
    const Decision decision = player_.choose(
        game, context, prediction, samples ? settings_.sampling : Sampling{.temperature = 0});
    if (moves[0].think) say(fmt::format("info string think {:.2f}", decision.seconds));
    say(probabilities);
    if (lines_ == 1 || !samples) {
      const auto chosen = std::ranges::find(moves, decision.move, &MovePrediction::move);
      std::rotate(moves.begin(), chosen, chosen + 1);
    }
    for (int line = 0; line < std::min<int>(lines_, std::ssize(moves)); ++line) {
      const MovePrediction& shown = moves[line];
      const auto wdl =
          shown.value ? Wdl::of_chance(*shown.value) : chances_after(game, context, shown.move);
      say(fmt::format("info depth 1 seldepth 1 multipv {} {} nodes 1 time {:.0f} pv {}", line + 1,
                      score(game.position().after(shown.move), wdl), 1000 * stopwatch.seconds(),
                      to_uci(shown.move)));
    }
    return decision;
  }

  /// For the side that plays `move`, by the model's opinion of the position after it.
  std::optional<Wdl> chances_after(Game game, const Context& context, Move move) const {
    game.play(move);
    const auto theirs = predictor_->estimate(game, for_opponent(context)).wdl;
    return theirs ? std::optional(Wdl{theirs->loss, theirs->draw, theirs->win}) : std::nullopt;
  }

  /// Words that are no legal move are passed over, and so is the whole list if none is left.
  static void restrict_to(Words wanted, const Position& position,
                          std::vector<MovePrediction>& moves) {
    std::vector<Move> allowed;
    for (const std::string_view word : wanted) {
      MoveProblem problem{};
      if (const auto move = try_parse_move(position, word, problem)) allowed.push_back(*move);
    }
    if (allowed.empty()) return;
    std::erase_if(moves, [&](const MovePrediction& move) {
      return std::ranges::find(allowed, move.move) == allowed.end();
    });
  }

  std::string score(const Position& after, std::optional<Wdl> wdl) const {
    const bool mate = is_checkmate(after);
    if (mate) wdl = Wdl{.win = 1};
    std::string text =
        mate ? "score mate 1"
             : fmt::format("score cp {}", wdl ? centipawns_for(wdl->expected_score()) : 0);
    if (show_wdl_ && wdl) {
      const auto wins = std::lround(1000 * wdl->win);
      const auto not_lost = std::lround(1000 * (wdl->win + wdl->draw));
      text += fmt::format(" wdl {} {} {}", wins, not_lost - wins, 1000 - not_lost);
    }
    return text;
  }

  UciOutput out_;
  UciSettings settings_;
  std::unique_ptr<Predictor> predictor_;
  UciOptions options_;
  bool limit_strength_ = true;
  std::optional<int> opponent_elo_;
  OwnResult result_ = OwnResult::Win;
  bool show_wdl_ = false;
  int lines_ = 1;
  bool announced_ = false;

  bool analyses_ = false;

  bool waits_ = false;
  int overhead_ms_ = 10;
  int longest_wait_ms_ = 30'000;

  Player player_{0};
  std::optional<Game> game_;
  double base_time_ = 0;
  std::optional<double> wait_after_ponder_;
};

}  // namespace

void run_uci(std::istream& in, std::ostream& out, const UciSettings& settings) {
  Engine engine(out, settings);
  while (const auto line = read_line(in)) {
    if (!engine.handle(*line)) return;
  }
  engine.finish();
}

}  // namespace hunch
