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

AtomicFile::AtomicFile(fs::path path)
    : path_(std::move(path)),
      partial_(fs::path(path_).concat(kPartialSuffix)),
      file_(partial_, File::Mode::Replace) {}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  fs::remove(partial_, ignored);
}

void AtomicFile::finish() {
  file_.sync();
  std::error_code error;
  fs::rename(partial_, path_, error);
  if (error) fail("cannot write {}: {}", path_.string(), error.message());
  File(fs::absolute(path_).parent_path(), File::Mode::Read).sync();
}

void write_file_atomically(const fs::path& path, std::string_view bytes) {
  AtomicFile out(path);
  out.file().write(bytes);
  out.finish();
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
