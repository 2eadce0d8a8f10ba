#include "data/game_codec.h"

#include <algorithm>
#include <cmath>

#include "util/error.h"

namespace hunch {
namespace {

enum Flag : uint8_t {
  HasClocks = 1,
  HasBot = 2,
  HasTimeControl = 4,
  HasTime = 8,
  HasStart = 16,
  FineClocks = 32,  ///< Clocks count hundredths of a second, not seconds.
};

uint64_t zigzag(int64_t value) { return static_cast<uint64_t>(value) << 1 ^ (value >> 63); }
int64_t unzigzag(uint64_t value) { return static_cast<int64_t>(value >> 1 ^ -(value & 1)); }

void put_number(std::string& out, uint64_t value) {
  for (; value >= 128; value >>= 7) out += static_cast<char>(value | 128);
  out += static_cast<char>(value);
}

void put_text(std::string& out, std::string_view text) {
  put_number(out, text.size());
  out += text;
}

class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes) {}

  std::string_view take(uint64_t size) {
    require(size <= bytes_.size());
    const std::string_view taken = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    return taken;
  }

  uint8_t byte() { return take(1)[0]; }
  std::string_view text() { return take(number()); }

  /// At most 42 bits, which is more than any field needs and lets sums not overflow.
  uint64_t number() {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      require(shift < 42);
      const uint8_t next = byte();
      value |= uint64_t{next & 127U} << shift;
      if (next < 128) return value;
    }
  }

  static void require(bool condition) {
    if (!condition) fail("a game record in the dataset is damaged");
  }

 private:
  std::string_view bytes_;
};

/// Returns the flags.
uint8_t read_info(Reader& reader, GameInfo& info) {
  const uint8_t flags = reader.byte();
  const uint8_t kinds = reader.byte();
  const uint64_t plies = reader.number();
  Reader::require((kinds >> 2 & 7U) < kTerminationNames.size() &&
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
  info.time_control.reset();
  if ((flags & HasTimeControl) != 0) {
    const double base = static_cast<double>(reader.number()) / 100;
    info.time_control = {base, static_cast<double>(reader.number()) / 100};
  }
  info.time = (flags & HasTime) != 0 ? std::optional(unzigzag(reader.number())) : std::nullopt;
  return flags;
}

}  // namespace

void encode_game(const GameRecord& game, std::string& out) {
  const GameInfo& info = game.info;
  const bool has_start = game.start != Position::start();
  const bool fine = std::ranges::any_of(
      game.clocks, [](const auto& clock) { return clock && *clock != std::floor(*clock); });
  const auto flag = [](bool set, Flag value) { return set ? value : 0; };
  out += static_cast<char>(flag(info.has_clocks, HasClocks) | flag(info.has_bot, HasBot) |
                           flag(info.time_control.has_value(), HasTimeControl) |
                           flag(info.time.has_value(), HasTime) | flag(has_start, HasStart) |
                           flag(fine, FineClocks));
  out += static_cast<char>(static_cast<int>(info.result) | static_cast<int>(info.termination) << 2 |
                           static_cast<int>(info.speed) << 5);
  put_number(out, game.moves.size());
  for (const Color color : kColors) {
    put_number(out, info.elo[color].value_or(0));
    put_text(out, info.players[color]);
  }
  if (info.time_control) {
    put_number(out, std::llround(info.time_control->base * 100));
    put_number(out, std::llround(info.time_control->increment * 100));
  }
  if (info.time) put_number(out, zigzag(*info.time));
  if (has_start) put_text(out, game.start.fen());
  for (const Move move : game.moves) {
    out += static_cast<char>(move.bits());
    out += static_cast<char>(move.bits() >> 8);
  }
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
  Reader reader(bytes);
  read_info(reader, info);
}

void decode_game(std::string_view bytes, GameRecord& game) {
  Reader reader(bytes);
  const uint8_t flags = read_info(reader, game.info);
  game.start = (flags & HasStart) != 0 ? Position::from_fen(reader.text()) : Position::start();
  game.moves.resize(game.info.plies);
  for (Move& move : game.moves) {
    const uint8_t low = reader.byte();
    move = Move::from_bits(static_cast<uint16_t>(low | reader.byte() << 8));
  }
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
