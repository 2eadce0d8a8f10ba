#include "bot/bot_game.h"

#include <algorithm>
#include <set>

#include "bot/game_responder.h"
#include "bot/reconnecting_stream.h"
#include "chess/notation.h"
#include "play/player.h"
#include "util/hash.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

/// Of the time that is left, the most that one wait for the server may take.
constexpr double kAffordableShare = 0.2;

/// The one move for one position. A move is sent again only once a stream that was opened after the
/// last try has shown that it did not land.
struct PendingMove {
  std::vector<Move> position;  ///< The moves that led to it.
  Move move;
  bool offers_draw = false;
  Stopwatch age;
  // These three times are readings of `age`.
  double due = 0;
  double tried_at = 0;
  std::optional<double> accepted_at;
  /// While it is unknown whether the last try landed: the connection that will tell.
  std::optional<int> deciding_connection;
  int echo_checks = 0;  ///< How often the stream was reopened to look for the accepted move.
  int failures = 0;
  int refusals = 0;
};

class BotGame {
 public:
  BotGame(const BotParts& parts, const std::string& id, GameProgress& progress)
      : parts_(parts),
        id_(id),
        progress_(progress),
        player_(parts.seed ? hash_bytes(id, *parts.seed) : fresh_seed()),
        stream_(
            parts.lichess, "game stream", "/api/bot/game/stream/" + id,
            [this](Json event, int connection) { events_.post({std::move(event), connection}); }) {
    stream_.limit_waits(5);
  }

  void run(const std::stop_token& stop) {
    constexpr double kTick = 0.1;
    while (!stop.stop_requested() && !gone_ && (!state_ || state_->live())) {
      // Whatever has come is read before any move is sent.
      if (const auto event = events_.take(std::clamp(seconds_until_move(), 0.0, kTick))) {
        handle(event->first, event->second);
        continue;
      }
      if (progress_.reported_over.exchange(false)) stream_.reopen();
      if (!state_) continue;
      responder_->check_timeouts();
      stream_.limit_waits(std::max(0.5, state_->time_to_move() * 2 * kAffordableShare));
      if (seconds_until_move() <= 0) send_move();
      if (turn_ && turn_->accepted_at) reopen_unless_echoed();
    }
    if (state_ && (gone_ || !state_->live())) save();
  }

  /// For a game that cannot be played, so that the opponent is not left waiting.
  void give_up() const {
    const bool begun = state_ && state_->game.plies() >= 2;
    BackgroundCalls& background = parts_.background;
    const std::string path = "/api/bot/game/" + id_;
    background.add({{"resign", path + (begun ? "/resign" : "/abort")},
                    10,
                    [&background, path, begun](const HttpResponse& answer) {
                      if (!answer.ok() && !begun)
                        background.add({{"resign", path + "/resign"}, 10});
                    }});
  }

 private:
  void handle(const Json& event, int connection) {
    const std::string type = text_at(event, "/type");
    if (type == "gameFull") {
      misses_ = 0;
      take_full(event, connection);
    } else if (type == ReconnectingStream::kGone) {
      constexpr int kMostMisses = 4;
      gone_ = ++misses_ >= kMostMisses;
    } else if (type == ReconnectingStream::kRefused) {
      // Lichess answers so for a game that a bot may not play, and will not change its mind.
      log(fmt::format("its stream is refused ({}), so it is given up", text_at(event, "/reason")));
      gone_ = progress_.finished = true;
    } else if (state_ && type == "gameState") {
      take_state(event);
    } else if (state_ && (type == "chatLine" || type == "opponentGone")) {
      try {
        responder_->handle_event(event);
      } catch (const Error& error) {
        log(error.what());
      }
    }
  }

  void take_full(const Json& full, int connection) {
    const Json& state = field_at(full, "/state");
    // Only a connection's first gameFull is new. A later one repeats it.
    if (std::exchange(connection_, connection) == connection) {
      take_state(state);
      return;
    }
    if (!state_) {
      state_.emplace(full, parts_.account.id);
      state_->update(state);
      progress_.clockless = !state_->time_control;
      responder_.emplace(parts_, id_, *state_);
      log(fmt::format("{} against {}", color_name(state_->us),
                      quote(state_->seats[~state_->us].name)));
    }
    state_->update(state);
    resync_connection_ = connection >= resync_connection_ ? 0 : resync_connection_;
    react();
    if (!turn_) return;
    if (turn_->deciding_connection && connection >= *turn_->deciding_connection)
      turn_->deciding_connection.reset();
    // A move that was accepted and is still not there after so long has been lost.
    constexpr double kLostAfter = 10;
    if (turn_->accepted_at && turn_->age.seconds() > *turn_->accepted_at + kLostAfter)
      turn_->accepted_at.reset();
  }

  void take_state(const Json& state) {
    // Fewer moves are a takeback if we granted one, and else most likely an old state again.
    const int plies = GameState::plies_in(state);
    if (plies < state_->game.plies() && !responder_->expects_takeback()) {
      // Each is looked into once, or a server that always replays it would stop the game.
      if (seen_rollbacks_.emplace(plies, state_->game.plies()).second)
        resync_connection_ = stream_.reopen();
      return;
    }
    try {
      state_->update(state);
    } catch (const Error& error) {
      log(error.what());
      resync_connection_ = stream_.reopen();
      return;
    }
    react();
  }

  void react() {
    responder_->answer_offers();
    const Game& game = state_->game;
    const bool wanted = state_->live() && state_->our_turn();
    if (turn_ && (!wanted || !std::ranges::equal(turn_->position, game.moves()))) turn_.reset();
    if (wanted && !turn_) decide();
  }

  void decide() {
    const Game& game = state_->game;
    const Context context = responder_->context();
    PendingMove turn{};
    const Prediction prediction = parts_.predictor.predict(game, context);
    if (prediction.moves.empty()) return;
    const PlaySettings& play = parts_.config.play;
    Sampling sampling = parts_.sampling;
    sampling.loses_on_time = play.wait && play.lose_on_time;
    const Decision decision = player_.choose(game, context, prediction, sampling);
    Context spendable;
    spendable.clock = state_->time_to_move() - play.reserve_seconds;
    turn.position.assign(game.moves().begin(), game.moves().end());
    turn.move = decision.move;
    turn.offers_draw = responder_->offers_draw(prediction);
    const double allowed = sampling.loses_on_time ? HUGE_VAL : longest_safe_wait(spendable);
    turn.due = play.wait ? std::min({decision.seconds - lag_, play.max_wait, allowed}) : 0;
    if (decision.runs_out_of_time) turn.due = decision.seconds + kSurelyLate;
    if (play.resign && may_resign(parts_.predictor, game) &&
        player_.resigns(game, context, prediction)) {
      responder_->resign();
      // Should that not get through, the game goes on.
      turn.due = std::min(2.0, longest_safe_wait(spendable));
    }
    turn_ = std::move(turn);
  }

  double seconds_until_move() const {
    constexpr int kMostRefusals = 4;
    if (!turn_ || turn_->deciding_connection || turn_->accepted_at ||
        turn_->refusals >= kMostRefusals || resync_connection_ > 0 ||
        (responder_->holds_move() && state_->time_to_move() > 5)) {
      return HUGE_VAL;
    }
    // A 429 is waited out for as long as the clock allows.
    const double paused =
        std::min(parts_.lichess.pause("move"), kAffordableShare * state_->time_to_move() +
                                                   turn_->tried_at - turn_->age.seconds());
    return std::max(turn_->due - turn_->age.seconds(), paused);
  }

  void send_move() {
    PendingMove& turn = *turn_;
    const Stopwatch trip;
    const HttpResponse response =
        parts_.lichess.call({"move",
                             fmt::format("/api/bot/game/{}/move/{}{}", id_, to_uci(turn.move),
                                         turn.offers_draw ? "?offeringDraw=true" : ""),
                             "", true});
    turn.tried_at = turn.age.seconds();
    if (response.ok()) {
      lag_ = std::lerp(lag_, std::min(trip.seconds(), 1.0), 0.3);
      turn.accepted_at = turn.tried_at;
      return;
    }
    log(fmt::format("{} failed: {}", to_uci(turn.move), response.describe()));
    turn.due = turn.tried_at +
               back_off(turn.failures++,
                        std::max(0.1, kAffordableShare * std::min(state_->time_to_move(), 60.0)));
    if (response.status == 429) return;
    turn.refusals += response.uncertain() ? 0 : 1;
    turn.deciding_connection = stream_.reopen();
  }

  /// Our own move comes back on the stream at once, unless that has died.
  void reopen_unless_echoed() {
    const double patience = std::clamp(kAffordableShare * state_->time_to_move(), 0.5, 3.0) *
                            std::exp2(turn_->echo_checks);
    if (turn_->age.seconds() < *turn_->accepted_at + patience) return;
    ++turn_->echo_checks;
    stream_.reopen();
  }

  void save() {
    progress_.finished = true;
    log(fmt::format("{} ({})", to_string(state_->result()),
                    gone_ ? "the server has lost it" : quote(state_->status)));
    const fs::path path = fs::path(parts_.config.games_folder) / (id_ + ".pgn");
    const std::string pgn = state_->to_pgn(parts_.lichess.url() + "/" + id_,
                                           parts_.predictor.name(), responder_->elo());
    try {
      if (!fs::exists(path)) write_file_atomically(path, pgn);
    } catch (const Error& error) {
      log(fmt::format("{}, so here it is:\n{}", error.what(), pgn));
    }
    responder_->remove_rating_file();
  }

  void log(std::string_view line) const { note(fmt::format("game {}: {}", id_, line)); }

  const BotParts& parts_;
  std::string id_;
  GameProgress& progress_;
  Player player_;
  std::optional<GameState> state_;
  std::optional<GameResponder> responder_;
  std::optional<PendingMove> turn_;
  int connection_ = 0;
  /// If not 0, the state is in doubt until this connection starts.
  int resync_connection_ = 0;
  std::set<std::pair<int, int>> seen_rollbacks_;
  int misses_ = 0;
  bool gone_ = false;
  double lag_ = 0;  ///< Of a move's round trip, which counts towards its think time.
  Mailbox<std::pair<Json, int>> events_;
  ReconnectingStream stream_;
};

}  // namespace

void play_on_lichess(const BotParts& parts, const std::string& id, GameProgress& progress,
                     const std::stop_token& stop) {
  BotGame game(parts, id, progress);
  try {
    game.run(stop);
  } catch (const std::exception& error) {
    note(fmt::format("game {}: cannot be played: {}", id, error.what()));
    progress.finished = true;
    game.give_up();
  }
}

}  // namespace hunch
