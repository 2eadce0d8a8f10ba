#include "util/io/file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "util/error.h"

namespace hunch {

File::File(const fs::path& path, Mode mode) : descriptor_(-1), name_(path.string()) {
  const int flags = mode == Mode::Read
                        ? O_RDONLY
                        : O_WRONLY | O_CREAT | (mode == Mode::Append ? O_APPEND : O_TRUNC);
  descriptor_ = ::open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_to(mode == Mode::Read ? "open" : "write");
}

File File::standard_input() { return {::dup(STDIN_FILENO), "standard input"}; }

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void File::fail_to(std::string_view action) const {
  fail("cannot {} {}: {}", action, name_, std::generic_category().message(errno));
}

size_t File::read(char* buffer, size_t size) {
  while (true) {
    const ssize_t count = ::read(descriptor_, buffer, size);
    if (count >= 0) return count;
    if (errno != EINTR) fail_to("read");
  }
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_to("write");
    if (count > 0) bytes.remove_prefix(count);
  }
}

void File::sync() {
  // EINVAL: the file system has no such operation, as some have none for folders.
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail_to("write");
}

void File::truncate(uint64_t size) {
  if (::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail_to("write");
}

uint64_t File::size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) fail_to("read");
  return S_ISREG(status.st_mode) ? status.st_size : 0;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the file.
bool File::try_lock() {
  // Network file systems may not lock at all, which is no reason to refuse the work.
  return ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool File::is_at(const fs::path& path) const {
  struct stat own{};
  struct stat there{};
  return ::fstat(descriptor_, &own) == 0 && ::stat(path.c_str(), &there) == 0 &&
         own.st_dev == there.st_dev && own.st_ino == there.st_ino;
}

MappedFile::MappedFile(const fs::path& path) {
  const File file(path, File::Mode::Read);
  size_ = file.size();
  if (size_ == 0) return;
  address_ = ::mmap(nullptr, size_, PROT_READ, MAP_SHARED, file.descriptor_, 0);
  if (address_ == MAP_FAILED) file.fail_to("map");
}

MappedFile::MappedFile(MappedFile&& other) noexcept
    : address_(std::exchange(other.address_, nullptr)), size_(other.size_) {}

MappedFile::~MappedFile() {
  if (address_ != nullptr) ::munmap(address_, size_);
}

void MappedFile::release_pages() const {
  if (address_ != nullptr) ::madvise(address_, size_, MADV_DONTNEED);
}

}  // namespace hunch
