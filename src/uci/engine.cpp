#include "uci/engine.h"

#include <algorithm>
#include <cmath>
#include <istream>
#include <ostream>

#include "chess/movegen.h"
#include "chess/notation.h"
#include "uci/commands.h"
#include "uci/options.h"
#include "util/stopwatch.h"
#include "util/system.h"

namespace hunch {
namespace {

constexpr int kLowestElo = 600;
constexpr int kHighestElo = 2800;
constexpr int kDeepestPerft = 20;

/// The inverse of Lichess's curve from centipawns to winning chances.
int centipawns(const Wdl& wdl) {
  const double expected = std::clamp(wdl.win + wdl.draw / 2, 0.001, 0.999);
  return static_cast<int>(std::lround(std::log(expected / (1 - expected)) / 0.00368208));
}

class Engine {
 public:
  Engine(std::ostream& out, UciSettings settings)
      : out_(out), settings_(std::move(settings)), predictor_(open_predictor(settings_.model)) {
    add_options();
    new_game();
  }

  /// False after "quit".
  bool handle(std::string_view line) {
    if (line.starts_with(kUtf8Bom)) line.remove_prefix(kUtf8Bom.size());
    const std::vector<std::string_view> words = split_words(line);
    try {
      // The protocol asks for unknown words in front of a command to be passed over.
      for (Words rest = words; !rest.empty(); rest = rest.subspan(1)) {
        if (rest[0] == "quit") return false;
        if (dispatch(rest[0], rest.subspan(1))) return true;
      }
      if (!words.empty())
        fail("unknown command {}; `hunch --help` lists what else Hunch does", quote(line));
    } catch (const std::exception& error) {
      report(error);
    }
    return true;
  }

 private:
  void say(std::string_view line) { out_ << line << '\n' << std::flush; }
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
    } else if (command == "stop" || (command == "ponderhit" && !infinite_)) {
      release_move();
    } else {
      return command == "debug" || command == "register" || command == "ponderhit";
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
                        [&](double value) { sampling.temperature = value; });
    options_.add_number("TopP", sampling.top_p, 0, 1,
                        [&](double value) { sampling.top_p = value; });
    options_.add_spin("Seed", settings_.seed ? static_cast<int>(*settings_.seed) : -1, -1,
                      std::numeric_limits<int>::max(), [this](int seed) {
                        settings_.seed = seed < 0 ? std::nullopt : std::optional<uint64_t>(seed);
                        reseed();
                      });
    options_.add_string("Model", settings_.model.model, [this](std::string_view name) {
      predictor_ = open_predictor(
          {std::string(name.empty() ? kDefaultModel : name), settings_.model.precision});
      announced_ = false;
    });
    // Tells a GUI that "go ponder" is understood.
    options_.add_check("Ponder", false, [](bool) {});
  }

  void set_option(Words words) {
    if (words.empty() || words[0] != "name") fail("expected: setoption name NAME value VALUE");
    const auto value = std::ranges::find(words, "value");
    options_.set(text_of({words.begin() + 1, value}),
                 value == words.end() ? "" : text_of({value + 1, words.end()}));
  }

  void reseed() { random_ = Random(settings_.seed ? *settings_.seed : fresh_seed()); }

  void new_game() {
    game_.emplace();
    reseed();
  }

  void release_move() {
    if (held_move_) say("bestmove " + *std::exchange(held_move_, std::nullopt));
  }

  void go(const GoCommand& command) {
    release_move();
    if (command.perft && game_) {
      if (*command.perft < 0 || *command.perft > kDeepestPerft)
        fail("perft's depth must be from 0 to {}", kDeepestPerft);
      say(fmt::format("Nodes searched: {}", perft(game_->position(), *command.perft)));
      return;
    }
    // Whatever goes wrong, the GUI gets its answer.
    held_move_ = "0000";
    try {
      if (!game_) fail("there is no position: the last one was refused");
      choose(*game_, command);
    } catch (const Error& error) {
      report(error);
    }
    infinite_ = command.infinite;
    if (!command.infinite && !command.ponder) release_move();
  }

  void choose(const Game& game, const GoCommand& command) {
    if (!std::exchange(announced_, true)) say("info string model " + predictor_->name());
    const Stopwatch stopwatch;
    Context context;
    context.elo = limit_strength_ ? settings_.elo : kHighestElo;
    context.opponent_elo = opponent_elo_ ? opponent_elo_ : context.elo;
    Prediction prediction = predictor_->predict(game, context);
    std::vector<MovePrediction>& moves = prediction.moves;
    if (moves.empty()) {
      say(game.position().in_check() ? "info depth 0 score mate 0" : "info depth 0 score cp 0");
      return;
    }

    std::string probabilities = "info string p";
    for (const MovePrediction& move : moves)
      probabilities += fmt::format(" {}={:.4f}", to_uci(move.move), move.p);
    say(probabilities);

    restrict_to(command.search_moves, game.position(), moves);
    // Analysis and full strength want the best guess, not a sample.
    const bool samples = limit_strength_ && !command.infinite;
    const size_t chosen = samples ? sample_move(moves, settings_.sampling, random_) : 0;
    for (int line = 0; line < std::min<int>(lines_, std::ssize(moves)); ++line) {
      const Move move = moves[lines_ == 1 ? chosen : line].move;
      say(fmt::format("info depth 1 seldepth 1 multipv {} {} nodes 1 time {:.0f} pv {}", line + 1,
                      score(game.position().after(move), prediction.wdl),
                      1000 * stopwatch.seconds(), to_uci(move)));
    }
    held_move_ = to_uci(moves[chosen].move);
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

  /// The model judges the position, not each move, so only a mate changes a line's score.
  std::string score(const Position& after, std::optional<Wdl> wdl) const {
    const bool mate = is_checkmate(after);
    if (mate) wdl = Wdl{.win = 1};
    std::string text =
        mate ? "score mate 1" : fmt::format("score cp {}", wdl ? centipawns(*wdl) : 0);
    if (show_wdl_ && wdl) {
      const auto wins = std::lround(1000 * wdl->win);
      const auto not_lost = std::lround(1000 * (wdl->win + wdl->draw));
      text += fmt::format(" wdl {} {} {}", wins, not_lost - wins, 1000 - not_lost);
    }
    return text;
  }

  std::ostream& out_;
  UciSettings settings_;
  std::unique_ptr<Predictor> predictor_;
  UciOptions options_;
  bool limit_strength_ = true;
  std::optional<int> opponent_elo_;
  bool show_wdl_ = false;
  int lines_ = 1;
  bool announced_ = false;

  Random random_{0};
  std::optional<Game> game_;
  /// The answer to a "go" that must wait for "stop" or "ponderhit".
  std::optional<std::string> held_move_;
  bool infinite_ = false;
};

}  // namespace

void run_uci(std::istream& in, std::ostream& out, const UciSettings& settings) {
  Engine engine(out, settings);
  for (std::string line; std::getline(in, line) && engine.handle(line);) {
  }
}

}  // namespace hunch
