#include "bot/game_responder.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "play/player.h"
#include "util/progress.h"

namespace hunch {
GameResponder::GameResponder(const BotParts& parts, std::string id, const GameState& state)
    : parts_(parts), id_(std::move(id)), state_(state) {
  const PlaySettings& play = parts.config.play;
  const GameState::Seat& opponent = state.seats[~state.us];
  if (!parts.predictor.engine_trained()) {
    elo_ = play.mirror && opponent.rating ? std::clamp(*opponent.rating, kLowestElo, kHighestElo)
                                          : play.elo;
    if (fs::exists(rating_file()))
      elo_ = parse_number<int>(read_file(rating_file())).value_or(*elo_);
  }
  const bool we_have_moved = state.game.plies() >= (state.game.start().turn() == state.us ? 1 : 2);
  if (!play.greeting.empty() && state.live() && !we_have_moved)
    say(boost::replace_all_copy(boost::replace_all_copy(play.greeting, "{style}", style()),
                                "{opponent}", opponent.name));
}

fs::path GameResponder::rating_file() const {
  return fs::path(parts_.config.games_folder) / ("." + id_ + ".rating");
}

void GameResponder::remove_rating_file() const {
  std::error_code ignored;
  fs::remove(rating_file(), ignored);
}

std::string GameResponder::style() const {
  return elo_ ? fmt::format("like a {}", *elo_) : "as well as I can, without search";
}

Context GameResponder::context() const {
  const Color mover = state_.game.position().turn();
  const int ours = elo_.value_or(kDefaultElo);
  const int theirs = state_.seats[~state_.us].rating.value_or(ours);
  return {state_.our_turn() ? ours : theirs, state_.our_turn() ? theirs : ours, state_.time_control,
          state_.clock(mover), state_.clock(~mover)};
}

// A late "yes" would be an offer of our own, so none of these is tried for long.
void GameResponder::send_action(const std::string& action) {
  parts_.background.add(
      {{action.substr(0, action.find('/')), fmt::format("/api/bot/game/{}/{}", id_, action)}, 2});
}

void GameResponder::say(const std::string& text, const std::string& room) {
  size_t length = std::min<size_t>(text.size(), 140);
  while (length < text.size() && length > 0 && (text[length] & 0xC0) == 0x80) --length;
  parts_.background.add({{"chat", fmt::format("/api/bot/game/{}/chat", id_),
                          encode_form({{"room", room}, {"text", text.substr(0, length)}})},
                         0});
}

bool GameResponder::wants_draw() const {
  return takes_draw(parts_.predictor, state_.game, context(), state_.us);
}

bool GameResponder::offers_draw(const Prediction& prediction) {
  if (!hunch::offers_draw(state_.game, prediction, draw_offered_)) return false;
  draw_offered_ = state_.game.plies();
  return true;
}

void GameResponder::answer_offers() {
  const int plies = state_.game.plies();
  if (std::exchange(plies_, plies) != plies) since_move_.restart();
  if (takeback_from_ && (plies < *takeback_from_ || plies > *takeback_from_ + 1)) {
    takeback_from_.reset();
    agreed_.reset();
  }
  if (!state_.draw_offered) draw_answered_.reset();
  if (!state_.takeback_asked) takeback_answered_.reset();
  if (!state_.live()) return;

  if (state_.draw_offered && std::exchange(draw_answered_, plies) != plies) {
    const bool yes = wants_draw();
    if (yes) agreed_.emplace();
    send_action(yes ? "draw/yes" : "draw/no");
  }
  if (state_.takeback_asked && std::exchange(takeback_answered_, plies) != plies) {
    const bool yes = !state_.rated && takebacks_ < parts_.config.play.takebacks;
    if (yes) {
      ++takebacks_;
      takeback_from_ = plies;
      agreed_.emplace();
    }
    send_action(yes ? "takeback/yes" : "takeback/no");
  }
}

void GameResponder::handle_event(const Json& event) {
  if (text_at(event, "/type") == "opponentGone") {
    const auto seconds = number_at(event, "/claimWinInSeconds");
    claim_at_ = flag_at(event, "/gone") && seconds ? std::optional(clock_.seconds() + *seconds)
                                                   : std::nullopt;
    return;
  }
  const std::string from = text_at(event, "/username");
  const std::string text = to_lower(text_at(event, "/text"));
  const auto words = split_words(text);
  // Replies are capped, so that chat cannot push the bot into a rate limit.
  constexpr int kMostReplies = 30;
  if (words.empty() || !words[0].starts_with('!') ||
      equals_ignoring_case(from, parts_.account.name) || ++replies_ > kMostReplies)
    return;
  run_command(words, text_at(event, "/room") == "spectator" ? "spectator" : "player",
              equals_ignoring_case(from, state_.seats[~state_.us].name));
}

void GameResponder::run_command(std::span<const std::string_view> words, const std::string& room,
                                bool from_opponent) {
  const bool about_rating = words[0] == "!rating" || words[0] == "!elo";
  if (!about_rating || words.size() == 1) {
    say(fmt::format("I am Hunch, and play {}.{}", style(),
                    elo_ ? " In a casual game, !rating 1200 changes that." : ""),
        room);
    return;
  }
  const auto wanted = parse_number<int>(words[1]);
  if (!elo_) {
    say("This model has only one strength.", room);
  } else if (!from_opponent || state_.rated) {
    say("Only my opponent can set my rating, and only in a casual game.", room);
  } else if (!wanted || *wanted < kLowestElo || *wanted > kHighestElo) {
    say(fmt::format("Give a rating from {} to {}, as in !rating 1200.", kLowestElo, kHighestElo),
        room);
  } else {
    elo_ = wanted;
    say(fmt::format("I now play {}.", style()), room);
    write_file_atomically(rating_file(), std::to_string(*elo_));
  }
}

void GameResponder::check_timeouts() {
  constexpr double kAgainAfter = 5;
  if (claim_at_ && clock_.seconds() >= *claim_at_) {
    claim_at_ = clock_.seconds() + kAgainAfter;
    send_action("claim-victory");
  }
  const double patience = parts_.config.play.abort_seconds * (state_.time_control ? 1 : 20);
  if (state_.game.plies() < 2 && !state_.our_turn() && since_move_.seconds() > patience) {
    since_move_.restart();
    send_action("abort");
  }
}

}  // namespace hunch
