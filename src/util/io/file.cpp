#include "util/io/file.h"

#include <array>
#include <system_error>
#include <utility>

#include "util/error.h"
#include "util/os/system.h"

namespace hunch {

std::string read_file(const fs::path& path) {
  File file(path, File::Mode::Read);
  std::string bytes;
  bytes.reserve(file.size());
  std::array<char, 65536> block;
  while (const size_t count = file.read(block.data(), block.size())) {
    bytes.append(block.data(), count);
  }
  return bytes;
}

namespace {

/// Opens it empty, under a lock. What a process left when it was killed is not locked.
File claim_partial_file(const fs::path& partial, const fs::path& path) {
  File file(partial, File::Mode::Append);
  if (!file.try_lock() || !file.is_at(partial))
    fail("another Hunch process is writing to {}", path.string());
  file.truncate(0);
  return file;
}

/// Does nothing unless `from` is there, and where the file system has no permissions.
void copy_permissions(const fs::path& from, const fs::path& to, fs::perms more = fs::perms::none) {
  std::error_code error;
  const fs::file_status status = fs::status(from, error);
  if (fs::is_regular_file(status)) fs::permissions(to, status.permissions() | more, error);
}

}  // namespace

AtomicFile::AtomicFile(fs::path path, IfThere if_there)
    : path_(std::move(path)),
      partial_(fs::path(path_).concat(kPartialSuffix)),
      if_there_(if_there),
      file_(claim_partial_file(partial_, path_)) {
  // From the start, so that nobody can read the new content who could not read the old.
  copy_permissions(path_, partial_, fs::perms::owner_write);
}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  if (file_.is_at(partial_)) fs::remove(partial_, ignored);
}

bool AtomicFile::move_to_free(const fs::path& path) {
  // A link, unlike a renaming, fails if the name is taken. Some file systems have no links.
  std::error_code error;
  fs::create_hard_link(partial_, path, error);
  if (!error) return fs::remove(partial_);
  if (fs::exists(fs::symlink_status(path))) return false;
  fs::rename(partial_, path, error);
  if (error) fail("cannot write {}: {}", path.string(), error.message());
  return true;
}

void AtomicFile::finish() {
  file_.sync();
  if (if_there_ == IfThere::Replace) {
    copy_permissions(path_, partial_);
    std::error_code error;
    fs::rename(partial_, path_, error);
    if (error) fail("cannot write {}: {}", path_.string(), error.message());
  } else if (!move_to_free(path_)) {
    fs::path other = path_;
    for (int number = 2; other == path_ || !move_to_free(other); ++number) {
      other.replace_filename(
          fmt::format("{}-{}{}", path_.stem().string(), number, path_.extension().string()));
    }
    fail("{} appeared while this command ran, and is left as it is; the result is in {}",
         path_.string(), other.string());
  }
  File(fs::absolute(path_).parent_path(), File::Mode::Read).sync();
}

void write_file_atomically(const fs::path& path, std::string_view bytes) {
  AtomicFile(path).finish_with(bytes);
}

void create_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail("cannot create the folder {}: {}", path.string(), error.message());
}

ScratchFolder::ScratchFolder()
    : path_(fs::temp_directory_path() / fmt::format("hunch-{:016x}", fresh_seed())) {
  std::error_code error;
  if (fs::create_directory(path_, error)) fs::permissions(path_, fs::perms::owner_all, error);
  if (error) fail("cannot create {}: {}", path_.string(), error.message());
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

File lock_folder(const fs::path& folder) {
  File file(folder, File::Mode::Read);
  if (!file.try_lock()) fail("another Hunch process is writing to {}", folder.string());
  return file;
}

}  // namespace hunch
