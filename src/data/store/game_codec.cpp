#include "data/store/game_codec.h"

#include <algorithm>
#include <cmath>

#include "data/store/label_codec.h"
#include "util/hash.h"

namespace hunch {
namespace {

enum Flag : uint8_t {
  HasClocks = 1,
  HasBot = 2,
  HasTimeControl = 4,
  HasTime = 8,
  HasStart = 16,
  FineClocks = 32,  ///< Clocks count hundredths of a second, not seconds.
  HasOdds = 64,     ///< Black has a time control of its own.
};

/// Returns the flags.
uint8_t read_info(const LabelBlock& block, RecordReader& reader, GameInfo& info) {
  info.kind = block.kind;
  info.labels = block.labels;
  const uint8_t flags = reader.byte();
  const uint8_t kinds = reader.byte();
  const uint64_t plies = reader.number();
  RecordReader::require((kinds >> 2 & 7U) < kTerminationNames.size() &&
                        size_t{kinds} >> 5 < kSpeedNames.size() && plies <= kMaxGamePlies);
  info.result = static_cast<Result>(kinds & 3);
  info.termination = static_cast<Termination>(kinds >> 2 & 7);
  info.speed = static_cast<Speed>(kinds >> 5);
  info.has_clocks = (flags & HasClocks) != 0;
  info.has_bot = (flags & HasBot) != 0;
  info.plies = static_cast<int>(plies);
  for (const Color color : kColors) {
    const auto elo = static_cast<int>(reader.number());
    info.elo[color] = elo == 0 ? std::nullopt : std::optional(elo);
    info.players[color] = reader.text();
  }
  const auto read_control = [&](Flag flag) -> std::optional<TimeControl> {
    if ((flags & flag) == 0) return std::nullopt;
    const double base = static_cast<double>(reader.number()) / 100;
    return TimeControl{base, static_cast<double>(reader.number()) / 100};
  };
  info.time_control = read_control(HasTimeControl);
  info.black_time_control = read_control(HasOdds);
  RecordReader::require(info.time_control || !info.black_time_control);
  info.time = (flags & HasTime) != 0 ? std::optional(unzigzag(reader.number())) : std::nullopt;
  return flags;
}

/// EPD has no move counters, and some sources of FEN make them up.
std::string_view fen_without_counters(std::string_view fen) {
  for (int field = 0; field < 2; ++field) fen = fen.substr(0, fen.rfind(' '));
  return fen;
}

}  // namespace

void encode_game(const GameRecord& game, std::string& out) {
  encode_labels(game, out);
  const GameInfo& info = game.info;
  const bool has_start = game.start != Position::start();
  const bool fine = std::ranges::any_of(
      game.clocks, [](const auto& clock) { return clock && *clock != std::floor(*clock); });
  const auto flag = [](bool set, Flag value) { return set ? value : 0; };
  out += static_cast<char>(flag(info.has_clocks, HasClocks) | flag(info.has_bot, HasBot) |
                           flag(info.time_control.has_value(), HasTimeControl) |
                           flag(info.time.has_value(), HasTime) | flag(has_start, HasStart) |
                           flag(fine, FineClocks) |
                           flag(info.black_time_control.has_value(), HasOdds));
  out += static_cast<char>(static_cast<int>(info.result) | static_cast<int>(info.termination) << 2 |
                           static_cast<int>(info.speed) << 5);
  put_number(out, game.moves.size());
  for (const Color color : kColors) {
    put_number(out, info.elo[color].value_or(0));
    put_text(out, info.players[color]);
  }
  for (const auto& control : {info.time_control, info.black_time_control}) {
    if (!control) continue;
    put_number(out, std::llround(control->base * 100));
    put_number(out, std::llround(control->increment * 100));
  }
  if (info.time) put_number(out, zigzag(*info.time));
  if (has_start) put_text(out, game.start.fen());
  static_assert(std::endian::native == std::endian::little && sizeof(Move) == 2);
  out.append(reinterpret_cast<const char*>(game.moves.data()), game.moves.size() * sizeof(Move));
  // Each clock is a change from the same player's last one, which mostly takes a single byte.
  std::array<int64_t, 2> last{};
  for (size_t ply = 0; ply < game.clocks.size(); ++ply) {
    const auto& clock = game.clocks[ply];
    const int64_t ticks = clock ? std::llround(*clock * (fine ? 100 : 1)) : last[ply % 2];
    put_number(out, clock ? 1 + zigzag(ticks - last[ply % 2]) : 0);
    last[ply % 2] = ticks;
  }
}

void decode_info(std::string_view bytes, GameInfo& info) {
  RecordReader reader(bytes);
  read_info(LabelBlock::take(reader), reader, info);
}

int count_positions(std::string_view bytes, bool labelled) {
  RecordReader reader(bytes);
  const LabelBlock block = LabelBlock::take(reader);
  if (labelled || block.kind != RecordKind::Game) return block.labels;
  reader.take(2);
  return static_cast<int>(reader.number());
}

std::string_view game_bytes(std::string_view bytes) {
  RecordReader reader(bytes);
  LabelBlock::take(reader);
  return reader.rest();
}

uint64_t game_identity(std::string_view bytes) {
  // Different players often repeat a game that is shorter than this, move for move.
  constexpr int kUniquePlies = 30;
  static const std::string usual_start = Position::start().fen();
  RecordReader reader(bytes);
  GameInfo info;
  const bool has_start = (read_info(LabelBlock::take(reader), reader, info) & HasStart) != 0;
  const uint64_t start = hash_bytes(fen_without_counters(has_start ? reader.text() : usual_start));
  // A lone position is the same with its best move, which is how PGN holds its label.
  if (has_start && info.plies <= 1) return start;
  const uint64_t hash = hash_bytes(reader.take(info.plies * sizeof(Move)), start);
  if (has_start || info.plies >= kUniquePlies) return hash;
  const std::array<int32_t, 2> ratings = {info.elo[White].value_or(0), info.elo[Black].value_or(0)};
  return hash_bytes({reinterpret_cast<const char*>(ratings.data()), sizeof ratings}, hash);
}

uint64_t hash_game(std::string_view bytes, GameHash hash) {
  return hash == GameHash::Identity ? game_identity(bytes) : hash_bytes(game_bytes(bytes));
}

void decode_game(std::string_view bytes, GameRecord& game) {
  RecordReader reader(bytes);
  const LabelBlock block = LabelBlock::take(reader);
  const uint8_t flags = read_info(block, reader, game.info);
  game.start = (flags & HasStart) != 0 ? Position::from_fen(reader.text()) : Position::start();
  game.moves.resize(game.info.plies);
  std::ranges::copy(reader.take(game.moves.size() * sizeof(Move)),
                    reinterpret_cast<char*>(game.moves.data()));
  block.decode(game);
  game.clocks.assign(game.info.has_clocks ? game.info.plies : 0, std::nullopt);
  std::array<int64_t, 2> last{};
  for (size_t ply = 0; ply < game.clocks.size(); ++ply) {
    if (const uint64_t code = reader.number(); code != 0) {
      last[ply % 2] += unzigzag(code - 1);
      game.clocks[ply] = static_cast<double>(last[ply % 2]) / ((flags & FineClocks) != 0 ? 100 : 1);
    }
  }
}

}  // namespace hunch
