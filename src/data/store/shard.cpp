#include "data/store/shard.h"

#include <bit>
#include <cstring>
#include <numeric>

#include "util/error.h"
#include "util/hash.h"

namespace hunch {
namespace {

static_assert(std::endian::native == std::endian::little,
              "indexes are stored as they lie in memory");

constexpr std::string_view kMagic = "HUNCHGM1";
constexpr size_t kIndexBytesPerGame = sizeof(uint32_t) + sizeof(uint16_t);

template <class T>
void append_array(std::string& out, const std::vector<T>& values) {
  out.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

template <class T>
T load(std::string_view bytes, size_t array_start, size_t index) {
  T value;
  std::memcpy(&value, bytes.data() + array_start + index * sizeof(T), sizeof(T));
  return value;
}

}  // namespace

void ShardWriter::add(std::string_view record, int positions) {
  if (records_.empty()) records_ = kMagic;
  records_ += record;
  ends_.push_back(static_cast<uint32_t>(records_.size()));
  positions_.push_back(static_cast<uint16_t>(positions));
}

ShardEntry ShardWriter::flush(const fs::path& folder, size_t number, std::string_view extension) {
  append_array(records_, ends_);
  append_array(records_, positions_);
  const std::string checksum = to_hex(hash_bytes(records_));
  // With the checksum in its name, a new shard never replaces one that a manifest still lists.
  ShardEntry entry{fmt::format("games-{:05}-{}{}", number, checksum, extension), ends_.size(),
                   std::accumulate(positions_.begin(), positions_.end(), uint64_t{0}),
                   records_.size(), checksum};
  write_file_atomically(folder / entry.file, records_);
  records_.clear();
  ends_.clear();
  positions_.clear();
  return entry;
}

Shard::Shard(const fs::path& folder, ShardEntry entry)
    : path_(folder / entry.file), entry_(std::move(entry)), file_(path_) {
  const size_t size = file_.bytes().size();
  if (size != entry_.bytes)
    fail_damaged(fmt::format("it has {} bytes, not {}", size, entry_.bytes));
  if (size < kMagic.size() || games() > (size - kMagic.size()) / kIndexBytesPerGame) {
    fail_damaged("it is too short for its games");
  }
  index_ = size - games() * kIndexBytesPerGame;
}

void Shard::fail_damaged(std::string_view cause) const {
  fail("{} is damaged ({}); build the dataset again", path_.string(), cause);
}

std::string_view Shard::record(size_t game) const {
  const size_t begin = game == 0 ? kMagic.size() : load<uint32_t>(file_.bytes(), index_, game - 1);
  const size_t end = load<uint32_t>(file_.bytes(), index_, game);
  if (begin > end || end > index_) fail_damaged("its index is out of order");
  return file_.bytes().substr(begin, end - begin);
}

int Shard::positions(size_t game) const {
  return load<uint16_t>(file_.bytes(), index_ + games() * sizeof(uint32_t), game);
}

void Shard::verify() const {
  if (to_hex(hash_bytes(file_.bytes())) != entry_.checksum) fail_damaged("its checksum is wrong");
  uint64_t total = 0;
  for (size_t game = 0; game < games(); ++game) total += positions(game);
  if (total != entry_.positions) fail_damaged("it does not match the manifest");
}

bool is_shard_name(std::string_view name) {
  if (name.ends_with(kPartialSuffix)) name.remove_suffix(kPartialSuffix.size());
  return name.starts_with("games-") &&
         (name.ends_with(kGamesExtension) || name.ends_with(kOriginsExtension));
}

}  // namespace hunch
