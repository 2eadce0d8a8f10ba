#include "util/io/file.h"

#include <algorithm>
#include <utility>

#include "util/error.h"
#include "util/os/windows/win32.h"

namespace hunch {
namespace {

DWORD one_call(size_t bytes) { return static_cast<DWORD>(std::min<size_t>(bytes, 1 << 30)); }

}  // namespace

File::File(const fs::path& path, Mode mode) : name_(path.string()) {
  // Shared in every way, so that an open file can be renamed as on other systems. The last flag
  // lets a folder be opened.
  descriptor_ = ::CreateFileW(path.c_str(), mode == Mode::Read ? GENERIC_READ : GENERIC_WRITE,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              mode == Mode::Read     ? OPEN_EXISTING
                              : mode == Mode::Append ? OPEN_ALWAYS
                                                     : CREATE_ALWAYS,
                              FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (descriptor_ == INVALID_HANDLE_VALUE) fail_to(mode == Mode::Read ? "open" : "write");
  if (mode == Mode::Append) ::SetFilePointerEx(descriptor_, {}, nullptr, FILE_END);
}

File File::standard_input() {
  HANDLE copy = INVALID_HANDLE_VALUE;
  ::DuplicateHandle(::GetCurrentProcess(), ::GetStdHandle(STD_INPUT_HANDLE), ::GetCurrentProcess(),
                    &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
  return {copy, "standard input"};
}

File::File(File&& other) noexcept
    : lock_(std::exchange(other.lock_, nullptr)),
      descriptor_(std::exchange(other.descriptor_, INVALID_HANDLE_VALUE)),
      name_(std::move(other.name_)) {}

File::~File() {
  if (descriptor_ != INVALID_HANDLE_VALUE) ::CloseHandle(descriptor_);
  if (lock_ != nullptr) ::CloseHandle(lock_);
}

void File::fail_to(std::string_view action) const {
  fail("cannot {} {}: {}", action, name_, last_failure());
}

size_t File::read(char* buffer, size_t size) {
  DWORD count = 0;
  if (!::ReadFile(descriptor_, buffer, one_call(size), &count, nullptr) &&
      ::GetLastError() != ERROR_BROKEN_PIPE) {
    fail_to("read");
  }
  return count;
}

void File::write(std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    if (!::WriteFile(descriptor_, bytes.data(), one_call(bytes.size()), &count, nullptr))
      fail_to("write");
  }
}

void File::sync() {
  // Access is denied if the handle is read-only, as a folder's is. NTFS journals folders anyway.
  if (!::FlushFileBuffers(descriptor_) && ::GetLastError() != ERROR_ACCESS_DENIED) fail_to("write");
}

void File::truncate(uint64_t size) {
  LARGE_INTEGER end;
  end.QuadPart = static_cast<LONGLONG>(size);
  if (!::SetFilePointerEx(descriptor_, end, nullptr, FILE_BEGIN) || !::SetEndOfFile(descriptor_))
    fail_to("write");
}

uint64_t File::size() const {
  if (::GetFileType(descriptor_) != FILE_TYPE_DISK) return 0;
  LARGE_INTEGER size;
  if (!::GetFileSizeEx(descriptor_, &size)) fail_to("read");
  return size.QuadPart;
}

bool File::try_lock() {
  // A folder cannot be locked, so the lock is an object that is named after the file's identity.
  BY_HANDLE_FILE_INFORMATION file{};
  if (lock_ != nullptr || !::GetFileInformationByHandle(descriptor_, &file)) return true;
  const std::string name = fmt::format("Global\\hunch-{:x}-{:x}-{:x}", file.dwVolumeSerialNumber,
                                       file.nFileIndexHigh, file.nFileIndexLow);
  lock_ = ::CreateMutexA(nullptr, FALSE, name.c_str());
  if (lock_ == nullptr) return ::GetLastError() != ERROR_ACCESS_DENIED;
  if (::GetLastError() != ERROR_ALREADY_EXISTS) return true;
  ::CloseHandle(std::exchange(lock_, nullptr));
  return false;
}

bool File::is_at(const fs::path& path) const {
  const HANDLE other =
      ::CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    nullptr, OPEN_EXISTING, 0, nullptr);
  if (other == INVALID_HANDLE_VALUE) return false;
  BY_HANDLE_FILE_INFORMATION own{};
  BY_HANDLE_FILE_INFORMATION there{};
  const bool known = ::GetFileInformationByHandle(descriptor_, &own) &&
                     ::GetFileInformationByHandle(other, &there);
  ::CloseHandle(other);
  return known && own.dwVolumeSerialNumber == there.dwVolumeSerialNumber &&
         own.nFileIndexHigh == there.nFileIndexHigh && own.nFileIndexLow == there.nFileIndexLow;
}

MappedFile::MappedFile(const fs::path& path) {
  const File file(path, File::Mode::Read);
  size_ = file.size();
  if (size_ == 0) return;
  const HANDLE mapping =
      ::CreateFileMappingW(file.descriptor_, nullptr, PAGE_READONLY, 0, 0, nullptr);
  if (mapping == nullptr) file.fail_to("map");
  address_ = ::MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
  ::CloseHandle(mapping);
  if (address_ == nullptr) file.fail_to("map");
}

MappedFile::MappedFile(MappedFile&& other) noexcept
    : address_(std::exchange(other.address_, nullptr)), size_(other.size_) {}

MappedFile::~MappedFile() {
  if (address_ != nullptr) ::UnmapViewOfFile(address_);
}

void MappedFile::release_pages() const {
  // Unlocking pages that are not locked takes them out of the working set.
  if (address_ != nullptr) ::VirtualUnlock(address_, size_);
}

}  // namespace hunch
