#pragma once

#include "bot/bot_parts.h"
#include "bot/game_state.h"

namespace hunch {

/// All that the bot does in a game besides moving: the chat, the rating that it plays at, answers
/// to offers, and what it does when the opponent stays away.
class GameResponder {
 public:
  /// Greets, unless the game is under way.
  GameResponder(const BotParts& parts, std::string id, const GameState& state);

  /// Nothing for a model that takes no rating.
  std::optional<int> elo() const { return elo_; }
  /// The ratings and clocks, from the side to move.
  Context context() const;

  /// Call it after each update of the state.
  void answer_offers();
  /// Takes a chatLine or an opponentGone event.
  void handle_event(const Json& event);
  /// Aborts or claims the game once the opponent has stayed away too long. Call it often.
  void check_timeouts();

  void resign() { send_action("resign"); }
  /// Whether to offer a draw with this move, which it then does not do again for a while.
  bool offers_draw(const Prediction& prediction);

  /// Whether the moves may get fewer, because a takeback has been granted and not yet seen.
  bool expects_takeback() const { return takeback_from_.has_value(); }
  /// Whether it has just agreed to something that a move would get in the way of.
  bool holds_move() const { return agreed_ && agreed_->seconds() < 1; }

  /// Call it once the game is over.
  void remove_rating_file() const;

 private:
  void send_action(const std::string& action);
  void say(const std::string& text, const std::string& room = "player");
  void run_command(std::span<const std::string_view> words, const std::string& room,
                   bool from_opponent);
  std::string style() const;
  bool wants_draw() const;
  /// Keeps a rating that was asked for over a restart.
  fs::path rating_file() const;

  const BotParts& parts_;
  std::string id_;
  const GameState& state_;
  std::optional<int> elo_;

  // The plies at which these were last dealt with.
  int plies_ = -1;
  std::optional<int> draw_answered_;
  std::optional<int> takeback_answered_;
  std::optional<int> takeback_from_;
  int draw_offered_ = 0;

  int takebacks_ = 0;
  int replies_ = 0;
  Stopwatch since_move_;
  std::optional<Stopwatch> agreed_;
  Stopwatch clock_;
  std::optional<double> claim_at_;
};

}  // namespace hunch
