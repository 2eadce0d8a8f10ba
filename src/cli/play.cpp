#include <fmt/ranges.h>

#include <iostream>

#include "chess/movegen.h"
#include "chess/notation.h"
#include "chess/pgn.h"
#include "cli/commands.h"
#include "cli/display.h"
#include "cli/flags.h"
#include "cli/output.h"
#include "util/system.h"

namespace hunch {
namespace {

constexpr std::string_view kHelp =
    "Type a move (e4, Nf3, O-O or g1f3), or one of:\n"
    "  hint    what players of this rating play here    moves   every legal move\n"
    "  undo    take your last move back                 board   show the board again\n"
    "  fen     this position                            pgn     the game so far\n"
    "  resign  give up                                  quit    leave\n";

struct Options {
  ModelChoice model;
  int elo = kDefaultElo;
  std::string color = "white";
  std::string fen{kStartFen};
  std::string moves;
  Sampling sampling;
  std::optional<uint64_t> seed;
};

class TerminalGame {
 public:
  explicit TerminalGame(const Options& options)
      : options_(options),
        predictor_(open_predictor(options.model)),
        random_(options.seed ? *options.seed : fresh_seed()),
        game_(Position::from_fen(options.fen)) {
    game_.play_text(options.moves);
    const size_t color = index_of_name("colour", options.color,
                                       std::array<std::string_view, 3>{"white", "black", "random"});
    human_ = kColors[color == 2 ? random_.below(2) : color];
    context_.elo = context_.opponent_elo = options.elo;
  }

  void run() {
    print(fmt::format(
        "You have {} against Hunch, rated {}; model {}.\nType a move such as e4 or Nf3, or help.\n",
        color_name(human_), options_.elo, predictor_->name()));
    bool playing = true;
    while (playing) {
      if (const auto outcome = game_.outcome(true)) {
        show_board();
        print(describe_outcome(*outcome) + '\n');
        result_ = outcome->result;
        break;
      }
      if (game_.position().turn() == human_) {
        show_board();
        playing = take_turn();
      } else {
        reply();
      }
    }
    if (game_.plies() > 0) print('\n' + pgn());
  }

 private:
  void show_board() const { print(draw_board(game_, human_, wants_colour(stdout))); }

  std::string move_number() const {
    return fmt::format("{}{}", game_.position().move_number(),
                       game_.position().turn() == White ? "." : "...");
  }

  std::string pgn() const {
    const auto name = [&](Color color) {
      return color == human_ ? "You" : fmt::format("Hunch {}", options_.elo);
    };
    return write_pgn(
        game_, {{"Event", "Casual game"}, {"White", name(White)}, {"Black", name(Black)}}, result_);
  }

  void reply() {
    const Prediction prediction = predictor_->predict(game_, context_);
    const Move move =
        prediction.moves[sample_move(prediction.moves, options_.sampling, random_)].move;
    print(fmt::format("Hunch plays {} {}\n", move_number(), to_san(game_.position(), move)));
    game_.play(move);
  }

  /// Reads until the position changes. False if the game ends here instead.
  bool take_turn() {
    const int plies = game_.plies();
    while (game_.plies() == plies) {
      print(fmt::format("Your move: {} ", move_number()));
      std::string line;
      if (!std::getline(std::cin, line)) line = "quit";
      // Nothing echoes what comes through a pipe.
      if (!is_terminal(stdin) || std::cin.eof()) print(line + '\n');
      const std::string word = to_lower(trim(line));
      if (word == "resign") {
        result_ = win_for(~human_);
        print("You resign.\n");
      }
      if (word == "resign" || word == "quit" || word == "exit") return false;
      try {
        if (!word.empty() && !answer(word))
          game_.play(parse_move(game_.position(), trim(strip_move_number(trim(line)))));
      } catch (const Error& error) {
        print(fmt::format("{}. Type moves for the legal ones, or help.\n", error.what()));
      }
    }
    return true;
  }

  /// False if `word` is no command.
  bool answer(std::string_view word) {
    const Position& position = game_.position();
    if (word == "help" || word == "?") {
      print(kHelp);
    } else if (word == "hint") {
      Prediction prediction = predictor_->predict(game_, context_);
      prediction.moves.resize(std::min<size_t>(prediction.moves.size(), 5));
      print(draw_prediction(position, prediction));
    } else if (word == "moves") {
      std::vector<std::string> moves;
      for (const Move move : MoveList(position)) moves.push_back(to_san(position, move));
      std::ranges::sort(moves);
      print(fmt::format("{}\n", fmt::join(moves, " ")));
    } else if (word == "undo" && game_.plies() < 2) {
      print("There is no move to take back.\n");
    } else if (word == "undo") {
      game_.undo();
      game_.undo();
    } else if (word == "board") {
      show_board();
    } else if (word == "fen") {
      print(position.fen() + '\n');
    } else if (word == "pgn") {
      print(pgn());
    } else {
      return false;
    }
    return true;
  }

  const Options& options_;
  std::unique_ptr<Predictor> predictor_;
  Random random_;
  Game game_;
  Context context_;
  Color human_ = White;
  Result result_ = Result::Unknown;
};

void add_flags(CLI::App& command, Options& options) {
  command.add_option("--elo", options.elo, "Hunch's Lichess rating")
      ->check(within({0, kHighestRating}))
      ->capture_default_str();
  command.add_option("--color,--colour", options.color, "Yours: white, black or random")
      ->capture_default_str();
  command.add_option("--fen", options.fen, "Start from this position");
  command.add_option("--moves", options.moves, "Start after these moves");
  add_model_flags(command, options.model);
  add_sampling_flags(command, options.sampling, options.seed);
}

void run(const Options& options) { TerminalGame(options).run(); }

}  // namespace

void add_play_command(CLI::App& app) {
  add_command(app, "play", "Play a game in the terminal", add_flags, run);
}

}  // namespace hunch
