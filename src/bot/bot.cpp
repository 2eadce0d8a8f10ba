// The account's side of the bot: challenges, slots and games. All of its state belongs to one
// thread, to which the others send tasks.
#include "bot/bot.h"

#include <deque>

#include "bot/bot_game.h"
#include "bot/matchmaker.h"
#include "bot/reconnecting_stream.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

/// The last so many ids, so that a replayed event is known in flat memory.
class RecentIds {
 public:
  bool has(const std::string& id) const { return std::ranges::count(ids_, id) > 0; }
  void remove(const std::string& id) { std::erase(ids_, id); }
  void add(std::string id) {
    constexpr size_t kKept = 512;
    ids_.push_back(std::move(id));
    if (ids_.size() > kKept) ids_.pop_front();
  }

 private:
  std::deque<std::string> ids_;
};

/// A challenge that holds a slot until its game starts.
struct Reservation {
  Stopwatch age = {};
  bool accepted = false;
  std::string challenged = {};  ///< The opponent, if we sent it.
};

struct RunningGame {
  GameProgress progress;
  std::atomic<bool> ended = false;
  std::jthread thread;
};

class Bot {
 public:
  Bot(Lichess& lichess, const Account& account, const BotConfig& config, const Predictor& predictor,
      Sampling sampling, std::optional<uint64_t> seed)
      : background_(lichess),
        parts_{config, account, predictor, sampling, seed, lichess, background_},
        matchmaker_(parts_),
        events_(lichess, "event stream", "/api/stream/event", [this](Json event, int) {
          tasks_.post([this, read = std::move(event)] { handle(read); });
        }) {}

  void run() {
    constexpr double kTick = 0.05;
    while (!parts_.lichess.unauthorized()) {
      if (const auto task = tasks_.take(kTick)) (*task)();
      if (interrupted() && !std::exchange(leaving_, true))
        note("finishing the running games; interrupt again to leave at once");
      reap_games();
      review_reservations();
      if (leaving_ && ready_to_leave()) return;
      if (parts_.config.matchmaking.enabled && !leaving_) make_match();
    }
    fail("{} no longer takes the token", parts_.lichess.url());
  }

 private:
  /// A game without a clock can wait for the next start.
  bool ready_to_leave() const {
    return reservations_.empty() && !seeking_ && std::ranges::all_of(games_, [](const auto& game) {
             return game.second.progress.clockless.load();
           });
  }

  /// Has `then` called on this thread with the answer.
  void ask(LichessCall call, double seconds, std::function<void(const HttpResponse&)> then) {
    background_.add(
        {std::move(call), seconds, [this, next = std::move(then)](const HttpResponse& response) {
           tasks_.post([next, response] { next(response); });
         }});
  }

  void handle(const Json& event) {
    const std::string type = text_at(event, "/type");
    std::string id = text_at(event, type.starts_with("game") ? "/game/gameId" : "/challenge/id");
    if (id.empty()) id = text_at(event, "/game/id");
    if (!is_plain_id(id)) return;
    if (type == "gameStart") start_game(id);
    if (type == "gameFinish" && games_.contains(id)) games_[id].progress.reported_over = true;
    if (type == "challenge") consider(id, event);
    if (type == "challengeCanceled" || type == "challengeDeclined") {
      reservations_.erase(id);
      answered_.add(id);
    }
  }

  void consider(const std::string& id, const Json& event) {
    const std::string challenger = text_at(event, "/challenge/challenger/id");
    if (equals_ignoring_case(challenger, parts_.account.id) || answered_.has(id) ||
        games_.contains(id))
      return;
    answered_.add(id);
    auto reason = reason_to_decline(event, parts_.config);
    const bool full = std::ssize(games_) + std::ssize(reservations_) + (seeking_ ? 1 : 0) >=
                      parts_.config.concurrency;
    const bool limited = parts_.lichess.pause("move") > 0 ||
                         (text_at(event, "/challenge/challenger/title") == "BOT" &&
                          parts_.lichess.pause(kBotGames) > 0);
    if (!reason && (full || leaving_ || limited)) reason = "later";
    note(fmt::format("challenge {} from {}: {}", id, quote(challenger),
                     reason ? fmt::format("declined ({})", *reason) : "accepted"));
    if (reason) {
      decline(id, *reason);
      return;
    }
    reservations_[id] = {};
    const double patience = parts_.config.connection.rate_limit_seconds + 15;
    ask({"accept", fmt::format("/api/challenge/{}/accept", id)}, patience,
        [this, id](const HttpResponse& response) {
          if (is_limit_on_bot_games(response)) {
            decline(id, "later");
          } else {
            forget_if_unanswered(id, response);
          }
          if (!reservations_.contains(id)) return;
          reservations_[id] = {.accepted = true};
          if (!response.ok() && !response.uncertain()) reservations_.erase(id);
        });
  }

  void decline(const std::string& id, std::string_view reason) {
    ask({"decline", fmt::format("/api/challenge/{}/decline", id),
         encode_form({{"reason", std::string(reason)}})},
        60, [this, id](const HttpResponse& response) { forget_if_unanswered(id, response); });
  }

  /// If the answer does not get through, the challenge gets another when it is sent again.
  void forget_if_unanswered(const std::string& id, const HttpResponse& response) {
    if (response.uncertain() || response.status == 429) answered_.remove(id);
  }

  void start_game(const std::string& id) {
    if (const auto reserved = reservations_.extract(id))
      matchmaker_.has_played(reserved.mapped().challenged);
    if (games_.contains(id) || finished_.has(id)) return;
    RunningGame& game = games_[id];
    game.thread = std::jthread([this, id, &game](const std::stop_token& stop) {
      play_on_lichess(parts_, id, game.progress, stop);
      game.ended = true;
    });
  }

  void reap_games() {
    for (auto game = games_.begin(); game != games_.end();) {
      if (game->second.ended && game->second.progress.finished) finished_.add(game->first);
      game = game->second.ended ? games_.erase(game) : std::next(game);
    }
  }

  void review_reservations() {
    // The event stream may have gone silent, and the first move cannot wait for that to be noticed.
    constexpr double kStartSeconds = 3;
    // Lichess lets a challenge lapse after 20 seconds.
    constexpr double kLapseSeconds = 22;
    for (const auto& [id, reservation] : std::map(reservations_)) {
      if (reservation.accepted && reservation.age.seconds() > kStartSeconds) start_game(id);
      if (!reservation.challenged.empty() &&
          (leaving_ || reservation.age.seconds() > kLapseSeconds)) {
        reservations_.erase(id);
        background_.add({{"cancel", fmt::format("/api/challenge/{}/cancel", id)}, 10});
      }
    }
  }

  void make_match() {
    if (seeking_ || !games_.empty() || !reservations_.empty()) idle_.restart();
    if (idle_.seconds() < parts_.config.matchmaking.idle_seconds ||
        parts_.lichess.pause("challenge") > 0 || parts_.lichess.pause("online") > 0 ||
        parts_.lichess.pause(kBotGames) > 0)
      return;
    seeking_ = true;
    ask({"online", "/api/bot/online?nb=200", std::nullopt}, 0, [this](const HttpResponse& online) {
      const auto match = online.ok() && !leaving_ ? matchmaker_.pick(online.body) : std::nullopt;
      seeking_ = match.has_value();
      if (!match) return;
      note("challenging " + match->opponent);
      ask(match->challenge, 0, [this, opponent = match->opponent](const HttpResponse& response) {
        seeking_ = false;
        const Json answer = json_or_null(response.body);
        const std::string id =
            text_at(answer, answer.contains("challenge") ? "/challenge/id" : "/id");
        // Its answer may have come first.
        if (games_.contains(id) || finished_.has(id)) {
          matchmaker_.has_played(opponent);
        } else if (response.ok() && is_plain_id(id) && !answered_.has(id)) {
          reservations_[id] = {.challenged = opponent};
        }
      });
    });
  }

  // The threads of the later members use the earlier ones.
  Mailbox<std::function<void()>> tasks_;
  BackgroundCalls background_;
  BotParts parts_;
  Matchmaker matchmaker_;
  std::map<std::string, Reservation> reservations_;
  std::map<std::string, RunningGame> games_;
  RecentIds answered_;
  RecentIds finished_;
  Stopwatch idle_;
  bool seeking_ = false;  ///< Holds a slot while a match is being made.
  bool leaving_ = false;
  ReconnectingStream events_;
};

}  // namespace

void run_bot(Lichess& lichess, const Account& account, const BotConfig& config,
             const Predictor& predictor, Sampling sampling, std::optional<uint64_t> seed) {
  catch_interrupts();
  note(fmt::format("{} is waiting for challenges at {}/@/{} with the model {}", account.name,
                   lichess.url(), account.name, predictor.name()));
  Bot(lichess, account, config, predictor, sampling, seed).run();
}

}  // namespace hunch
