#include <fmt/ranges.h>

#include <iostream>
#include <thread>

#include "chess/movegen.h"
#include "chess/notation.h"
#include "chess/pgn.h"
#include "cli/commands.h"
#include "cli/common/display.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "play/flag.h"
#include "play/player.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

constexpr std::string_view kHelp =
    "Type a move (e4, Nf3, O-O or g1f3), or one of:\n"
    "  hint    what players of this rating play here    moves   every legal move\n"
    "  undo    take your last move back                 board   show the board again\n"
    "  fen     this position                            pgn     the game so far\n"
    "  draw    offer a draw                             resign  give up\n"
    "  quit    leave\n";

struct PlayFlags {
  ModelChoice model;
  int elo = kDefaultElo;
  std::string color = "white";
  std::string fen{kStartFen};
  std::string moves;
  std::string time_control;
  double max_wait = 20;
  Sampling sampling;
  std::optional<uint64_t> seed;
};

class TerminalGame {
 public:
  explicit TerminalGame(const PlayFlags& options)
      : options_(options),
        predictor_(open_predictor(options.model)),
        seed_(options.seed ? *options.seed : fresh_seed()),
        player_(seed_),
        game_(Position::from_fen(options.fen)) {
    game_.play_text(options.moves);
    const size_t color = index_of_name("colour", options.color,
                                       std::array<std::string_view, 3>{"white", "black", "random"});
    human_ = kColors[color == 2 ? Random(seed_, 2).below(2) : color];
    if (!options.time_control.empty()) control_ = TimeControl::parse_or_fail(options.time_control);
    if (control_) clocks_.fill(control_->first_clock());
  }

  void run() {
    print(fmt::format(
        "You have {} against Hunch{}; model {}.\nType a move such as e4 or Nf3, or help.\n",
        color_name(human_),
        predictor_->engine_trained() ? "" : fmt::format(", rated {}", options_.elo),
        predictor_->name()));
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
        playing = reply();
      }
    }
    if (game_.plies() > 0) print('\n' + pgn());
  }

 private:
  void show_board() const {
    print_with_colours(draw_board(game_, human_, wants_colour(stdout)));
    if (control_)
      print(fmt::format("You {}, Hunch {}\n", format_duration(clocks_[human_]),
                        format_duration(clocks_[~human_])));
  }

  Context context(Color color) const {
    if (!control_) return {options_.elo, options_.elo};
    return {options_.elo, options_.elo, control_, clocks_[color], clocks_[~color]};
  }

  Prediction predict() const {
    return predictor_->predict(game_, context(game_.position().turn()));
  }

  /// Always returns false, which a turn passes on to say that the game is over.
  bool end(Result result, std::string_view reason) {
    result_ = result;
    print(fmt::format("{}\n", reason));
    return false;
  }

  /// Plays a move that took `seconds`. False if the flag fell first.
  bool play(Move move, double seconds) {
    const Color color = game_.position().turn();
    earlier_clocks_.push_back(clocks_);
    // As on Lichess, the clocks start once both sides have moved.
    if (control_ && game_.plies() >= 2) {
      if (seconds > clocks_[color]) {
        return end(result_of_flag(game_.position(), color),
                   fmt::format("{} is out of time.", color_name(color)));
      }
      clocks_[color] += control_->increment - seconds;
    }
    game_.play(move);
    return true;
  }

  void take_back() {
    game_.undo();
    if (earlier_clocks_.empty()) return;
    clocks_ = earlier_clocks_.back();
    earlier_clocks_.pop_back();
  }

  bool draw_is_accepted() const { return takes_draw(*predictor_, game_, context(human_), ~human_); }

  std::string move_number() const {
    return fmt::format("{}{}", game_.position().move_number(),
                       game_.position().turn() == White ? "." : "...");
  }

  std::string pgn() const {
    const auto name = [&](Color color) {
      return color == human_                ? "You"
             : predictor_->engine_trained() ? "Hunch"
                                            : fmt::format("Hunch {}", options_.elo);
    };
    return write_pgn(
        game_, {{"Event", "Casual game"}, {"White", name(White)}, {"Black", name(Black)}}, result_);
  }

  /// False if the game ends here instead.
  bool reply() {
    const Prediction prediction = predict();
    const Context own = context(~human_);
    if (may_resign(*predictor_, game_) && player_.resigns(game_, own, prediction))
      return end(win_for(human_), "Hunch resigns.");
    const Decision decision = player_.choose(game_, own, prediction, options_.sampling);
    if (control_)
      std::this_thread::sleep_for(
          std::chrono::duration<double>(std::min(decision.seconds, options_.max_wait)));
    print(
        fmt::format("Hunch plays {} {}\n", move_number(), to_san(game_.position(), decision.move)));
    return play(decision.move, decision.seconds);
  }

  /// Reads until the position changes. False if the game ends here instead.
  bool take_turn() {
    const int plies = game_.plies();
    const Stopwatch thinking;
    while (game_.plies() == plies) {
      print(fmt::format("Your move: {} ", move_number()));
      std::string line;
      if (!std::getline(std::cin, line)) line = "quit";
      // Nothing echoes what comes through a pipe.
      if (!is_terminal(stdin) || std::cin.eof()) print(line + '\n');
      const std::string word = to_lower(trim(line));
      if (word == "resign") return end(win_for(~human_), "You resign.");
      if (word == "draw" && draw_is_accepted()) return end(Result::Draw, "Hunch accepts the draw.");
      if (word == "quit" || word == "exit") return false;
      if (word.empty() || answer(word)) continue;
      try {
        return play(parse_move(game_.position(), trim(strip_move_number(trim(line)))),
                    thinking.seconds());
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
      Prediction prediction = predict();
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
      take_back();
      take_back();
    } else if (word == "draw") {
      print("Hunch plays on.\n");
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

  const PlayFlags& options_;
  std::unique_ptr<Predictor> predictor_;
  uint64_t seed_;
  Player player_;
  Game game_;
  std::optional<TimeControl> control_;
  std::array<double, 2> clocks_{};
  std::vector<std::array<double, 2>> earlier_clocks_;  ///< Before each move that was played here.
  Color human_ = White;
  Result result_ = Result::Unknown;
};

void add_flags(CLI::App& command, PlayFlags& options) {
  command.add_option("--elo", options.elo, "Hunch's Lichess rating")
      ->check(within({0, kHighestRating}))
      ->capture_default_str();
  command.add_option("--color,--colour", options.color, "Yours: white, black or random")
      ->capture_default_str();
  command.add_option("--time-control", options.time_control,
                     "Play with clocks, in seconds: 180+2. Hunch then takes a person's time");
  command
      .add_option("--max-wait", options.max_wait,
                  "The most seconds that Hunch really waits; its clock runs in full")
      ->check(within({}))
      ->capture_default_str();
  command.add_option("--fen", options.fen, "Start from this position");
  command.add_option("--moves", options.moves, "Start after these moves");
  add_model_flags(command, options.model);
  add_sampling_flags(command, options.sampling, options.seed);
}

void run(const PlayFlags& options) { TerminalGame(options).run(); }

}  // namespace

void add_play_command(CLI::App& app) {
  add_command<PlayFlags>(app, "play", "Play a game in the terminal", add_flags, run);
}

}  // namespace hunch
