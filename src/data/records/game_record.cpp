#include "data/records/game_record.h"

#include <fmt/format.h>

#include <algorithm>

#include "util/hash.h"
#include "util/text.h"

namespace hunch {
namespace {

std::optional<int64_t> read_time(const PgnGame& game, std::vector<std::string>& warnings) {
  auto date = parse_date(game.tag("UTCDate"));
  if (!date) date = parse_date(game.tag("Date"));
  if (!date) {
    const std::string_view written = game.tag(game.tag("Date").empty() ? "UTCDate" : "Date");
    if (written.find_first_of("123456789") != std::string_view::npos &&
        !written.starts_with("????")) {
      warnings.push_back(fmt::format(
          "the date {} was not understood, or has more than one meaning; write it as YYYY.MM.DD",
          quote(written)));
    }
    return std::nullopt;
  }
  std::string_view clock = game.tag("UTCTime");
  if (clock.empty()) clock = game.tag("Time");
  int64_t seconds = 0;
  for (int part = 0; part < 3; ++part) seconds = seconds * 60 + take_number(clock).value_or(0);
  return date->begin + (seconds < kSecondsPerDay ? seconds : 0);
}

/// Lichess writes a fixed word; chess.com writes a sentence such as "Name won on time".
Termination read_termination(std::string_view tag) {
  const std::string text = to_lower(tag);
  if (text.empty() || text == "?") return Termination::Unknown;
  if (text == "time forfeit" || text.ends_with(" on time") ||
      text.ends_with("timeout vs insufficient material")) {
    return Termination::Time;
  }
  if (text.ends_with("abandoned")) return Termination::Abandoned;
  if (text == "rules infraction") return Termination::Infraction;
  const bool normal = text == "normal" || text.find(" won by ") != std::string::npos ||
                      text.starts_with("game drawn");
  return normal ? Termination::Normal : Termination::Other;
}

void read_clocks(const PgnGame& game, GameRecord& record) {
  if (std::ranges::none_of(game.moves, [](const PgnMove& move) { return move.clock.has_value(); }))
    return;
  record.clocks.reserve(game.moves.size());
  for (const PgnMove& move : game.moves) record.clocks.push_back(move.clock);
  record.info.has_clocks = true;
}

void read_evals(const PgnGame& game, GameRecord& record) {
  if (std::ranges::none_of(game.moves, [](const PgnMove& move) { return move.eval.has_value(); }))
    return;
  record.evals.reserve(game.moves.size());
  for (const PgnMove& move : game.moves) record.evals.push_back(move.eval);
  for (size_t ply = 0; ply < record.evals.size(); ++ply)
    record.info.labels += record.evals[ply] || (ply > 0 && record.evals[ply - 1]) ? 1 : 0;
}

/// Leaves out clocks and comments, so that two exports of one game match.
uint64_t duplicate_key_of(const PgnGame& game, const GameRecord& record) {
  const GameInfo& info = record.info;
  const std::array<int64_t, 4> numbers = {info.elo[White].value_or(0), info.elo[Black].value_or(0),
                                          info.time.value_or(0), static_cast<int>(info.result)};
  uint64_t hash = hash_bytes({reinterpret_cast<const char*>(numbers.data()), sizeof numbers});
  hash = hash_bytes(
      {reinterpret_cast<const char*>(record.moves.data()), record.moves.size() * sizeof(Move)},
      hash);
  if (record.start != Position::start()) hash = hash_bytes(record.start.fen(), hash);
  for (const std::string& player : info.players) hash = hash_bytes(player, hash);
  hash = hash_bytes(game.tag("TimeControl"), hash);
  const std::string_view round = game.tag("Round");
  if (!round.empty() && is_digit(round[0])) hash = hash_bytes(round, hash);
  const std::string_view site = game.tag("Site");
  return site.starts_with("http") ? hash_bytes(site, hash) : hash;
}

}  // namespace

void GameRecord::set_labels(RecordKind kind, std::vector<Label> given) {
  evals.clear();
  labels = std::move(given);
  info.kind = kind;
  info.labels = static_cast<int>(labels.size());
  info.plies = static_cast<int>(moves.size());
}

const Label* GameRecord::label_at(int ply) const {
  const auto found = std::ranges::lower_bound(labels, ply, {}, &Label::ply);
  return found != labels.end() && found->ply == ply ? &*found : nullptr;
}

void GameRecord::expand_evals() {
  if (!evals.empty()) labels = labels_from_evals(start.turn(), moves, evals);
}

GameRecord to_record(const PgnGame& game) {
  constexpr std::array kTitleTags = {"WhiteTitle", "BlackTitle"};
  GameRecord record;
  GameInfo& info = record.info;
  for (const Color color : kColors) {
    const std::string_view name = game.tag(color_name(color));
    if (name != "?") info.players[color] = name.substr(0, kLongestName);
    info.elo[color] = game.rating(color);
    info.has_bot |= equals_ignoring_case(game.tag(kTitleTags[color]), "BOT");
  }
  info.time_control = game.controls[White];
  if (game.controls[Black] != game.controls[White]) info.black_time_control = game.controls[Black];
  info.speed = game.speed;
  record.warnings = game.warnings;
  record.line = game.line;
  // On chess.com, Site is the same for all games.
  const std::string_view site = game.tag(game.tag("Link").empty() ? "Site" : "Link");
  if (site != "?") record.origin.id = site.substr(0, kLongestName);
  info.time = read_time(game, record.warnings);
  info.result = game.result;
  info.termination = read_termination(game.tag("Termination"));
  info.plies = static_cast<int>(game.moves.size());
  record.start = game.start;
  record.moves.resize(game.moves.size());
  std::ranges::transform(game.moves, record.moves.begin(), &PgnMove::move);
  if (game.has_comments) {
    read_clocks(game, record);
    read_evals(game, record);
  }
  info.has_bot |= !game.tag(kBotTag).empty();
  if (const std::string_view plies = game.tag(kPliesTag); !plies.empty()) {
    record.marked_plies.emplace();
    for (const std::string_view word : split_words(plies))
      record.marked_plies->push_back(parse_number<int>(word).value_or(-1));
    std::ranges::sort(*record.marked_plies);
  }
  record.duplicate_key = duplicate_key_of(game, record);
  return record;
}

}  // namespace hunch
