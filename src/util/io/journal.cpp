#include "util/io/journal.h"

#include <cstring>

#include "util/hash.h"

namespace hunch {
namespace {

struct Header {
  uint64_t size;
  uint64_t checksum;
};

}  // namespace

Journal::Journal(const fs::path& path) : file_(path, File::Mode::Append) {
  unread_ = stored_.emplace(path).bytes();
  while (replay()) {
  }
  const size_t whole = stored_->bytes().size() - unread_.size();
  // Windows does not shorten a file that is mapped.
  stored_.reset();
  file_.truncate(whole);
  unread_ = stored_.emplace(path).bytes();
}

std::optional<std::string_view> Journal::replay() {
  Header header{};
  if (unread_.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, unread_.data(), sizeof header);
  const std::string_view entry = unread_.substr(sizeof header, header.size);
  if (entry.size() != header.size || hash_bytes(entry) != header.checksum) return std::nullopt;
  unread_.remove_prefix(sizeof header + entry.size());
  return entry;
}

void Journal::append(std::string_view entry) {
  constexpr double kSecondsBetweenSyncs = 30;
  const Header header = {entry.size(), hash_bytes(entry)};
  file_.write(std::string(reinterpret_cast<const char*>(&header), sizeof header).append(entry));
  if (since_synced_.seconds() < kSecondsBetweenSyncs) return;
  file_.sync();
  since_synced_.restart();
}

}  // namespace hunch
