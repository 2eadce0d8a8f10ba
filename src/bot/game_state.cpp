#include "bot/game_state.h"

#include <algorithm>
#include <chrono>

#include "chess/pgn.h"
#include "data/records/game_record.h"
#include "net/lichess.h"

namespace hunch {
namespace {

/// For the first move, where the server does not say.
constexpr double kFirstMoveSeconds = 30;

GameState::Seat read_seat(const Json& player) {
  GameState::Seat seat = {
      text_at(player, "/id"), text_at(player, "/name"), text_at(player, "/title"), {}};
  if (const auto rating = number_at(player, "/rating"))
    seat.rating = static_cast<int>(std::clamp<double>(*rating, 0, kHighestRating));
  if (seat.name.empty()) {
    const auto level = number_at(player, "/aiLevel");
    seat.name = level             ? fmt::format("lichess AI level {}", *level)
                : seat.id.empty() ? "Anonymous"
                                  : seat.id;
  }
  return seat;
}

Position read_start(const Json& full) {
  const std::string variant = text_at(full, "/variant/key");
  if (!variant.empty() && variant != "standard" && variant != "fromPosition")
    fail("{} is not standard chess", quote(variant));
  const std::string fen = text_at(full, "/initialFen");
  return fen.empty() || fen == "startpos" ? Position::start() : Position::from_fen(fen);
}

double seconds_at(const Json& json, const std::string& milliseconds) {
  return std::clamp(number_at(json, milliseconds).value_or(0) / 1000, 0.0, kLongestClock);
}

int64_t read_creation(const Json& full) {
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  return static_cast<int64_t>(
      std::clamp(number_at(full, "/createdAt").value_or(1000 * now.count()) / 1000, 0.0, 1e11));
}

}  // namespace

GameState::GameState(const Json& full, const std::string& account)
    : seats{read_seat(field_at(full, "/white")), read_seat(field_at(full, "/black"))},
      rated(flag_at(full, "/rated")),
      game(read_start(full)),
      created_(read_creation(full)) {
  us = equals_ignoring_case(seats[White].id, account) ? White : Black;
  if (!equals_ignoring_case(seats[us].id, account)) fail("the bot is not one of its players");
  if (number_at(full, "/clock/initial"))
    time_control = {seconds_at(full, "/clock/initial"), seconds_at(full, "/clock/increment")};
}

int GameState::plies_in(const Json& state) {
  return static_cast<int>(split_words(text_at(state, "/moves")).size());
}

void GameState::update(const Json& state) {
  Game replayed(game.start());
  const std::string moves = text_at(state, "/moves");
  for (const std::string_view word : split_words(moves)) replayed.play_written(word);
  const auto shared =
      std::ranges::mismatch(replayed.moves(), game.moves()).in2 - game.moves().begin();
  game = std::move(replayed);

  since_update_.restart();
  status = text_at(state, "/status");
  winner_ = text_at(state, "/winner");
  clocks_ = {seconds_at(state, "/wtime"), seconds_at(state, "/btime")};
  draw_offered = flag_at(state, us == White ? "/bdraw" : "/wdraw");
  takeback_asked = flag_at(state, us == White ? "/btakeback" : "/wtakeback");
  first_move_seconds_.reset();
  if (number_at(state, "/expiration/millisToMove"))
    first_move_seconds_ =
        seconds_at(state, "/expiration/millisToMove") - seconds_at(state, "/expiration/idleMillis");

  clock_history_.resize(shared);
  clock_history_.resize(game.plies());
  if (time_control && game.plies() > shared)
    clock_history_.back() = clocks_[~game.position().turn()];
}

std::optional<double> GameState::clock(Color color) const {
  if (!time_control) return std::nullopt;
  // The clocks start once each side has moved.
  const bool running = color == game.position().turn() && game.plies() >= 2;
  return std::max(0.0, clocks_[color] - (running ? since_update_.seconds() : 0));
}

double GameState::time_to_move() const {
  const double left = clock(us).value_or(kLongestClock);
  if (game.plies() >= 2 || !time_control) return left;
  const double limit =
      our_turn() ? first_move_seconds_.value_or(kFirstMoveSeconds) - since_update_.seconds()
                 : kFirstMoveSeconds;
  return std::max(0.0, left > 0 ? std::min(left, limit) : limit);
}

Result GameState::result() const {
  if (!winner_.empty()) return win_for(winner_ == "white" ? White : Black);
  if (status == "mate") return win_for(~game.position().turn());
  const bool drawn = status == "draw" || status == "stalemate" || status == "outoftime" ||
                     status == "timeout" || status == "insufficientMaterialClaim";
  return drawn ? Result::Draw : Result::Unknown;
}

std::string GameState::to_pgn(const std::string& site, const std::string& model,
                              std::optional<int> elo) const {
  std::string date = format_date(created_);
  std::ranges::replace(date, '-', '.');
  PgnTags tags = {{"Event", rated ? "Rated game" : "Casual game"},
                  {"Site", site},
                  {"Date", date},
                  {"Round", "-"},
                  {"White", seats[White].name},
                  {"Black", seats[Black].name}};
  for (const Color color : kColors) {
    const Seat& seat = seats[color];
    if (seat.rating)
      tags.emplace_back(fmt::format("{}Elo", color_name(color)), std::to_string(*seat.rating));
    if (!seat.title.empty())
      tags.emplace_back(fmt::format("{}Title", color_name(color)), seat.title);
  }
  tags.emplace_back("TimeControl", time_control ? time_control->to_string() : "-");
  tags.emplace_back("Termination",
                    live()                  ? "Unterminated"
                    : status == "outoftime" ? "Time forfeit"
                    : status == "cheat"     ? "Rules infraction"
                    : status == "aborted" || status == "noStart" || status == "timeout"
                        ? "Abandoned"
                        : "Normal");
  tags.emplace_back("HunchModel", model);
  if (elo) tags.emplace_back("HunchElo", std::to_string(*elo));
  return write_pgn(game, std::move(tags), result(), clock_history_);
}

}  // namespace hunch
