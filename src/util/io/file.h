#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace hunch {

namespace fs = std::filesystem;

/// An open file. Every failure is an Error that names the path and the system's reason.
class File {
 public:
  enum class Mode : uint8_t { Read, Replace, Append };

  File(const fs::path& path, Mode mode);
  static File standard_input();
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  /// Up to `size` bytes; 0 only at the end.
  size_t read(char* buffer, size_t size);
  void write(std::string_view bytes);
  void sync();
  void truncate(uint64_t size);
  uint64_t size() const;

  /// False if another process holds the lock. It ends with this object or with the process.
  bool try_lock();
  /// Whether `path` names this very file, which may have been renamed since it was opened.
  bool is_at(const fs::path& path) const;

 private:
  friend class MappedFile;
#ifdef _WIN32
  using Descriptor = void*;
  void* lock_ = nullptr;
#else
  using Descriptor = int;
#endif

  File(Descriptor descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  [[noreturn]] void fail_to(std::string_view action) const;

  Descriptor descriptor_;
  std::string name_;
};

class MappedFile {
 public:
  explicit MappedFile(const fs::path& path);
  MappedFile(MappedFile&& other) noexcept;
  MappedFile& operator=(MappedFile&&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }

  /// Stops the pages touched so far from counting as resident memory. They stay readable.
  void release_pages() const;

 private:
  void* address_ = nullptr;
  size_t size_ = 0;
};

std::string read_file(const fs::path& path);

/// The suffix of a file that is still being written. No user has a file of such a name.
inline constexpr std::string_view kPartialSuffix = ".hunch-partial";

/// After a crash at any moment, `path` holds either its old content or all of the new. A file that
/// is replaced keeps its permissions.
class AtomicFile {
 public:
  enum class IfThere : uint8_t { Replace, Keep };

  /// An Error if another AtomicFile, in any process, is being written to the same path.
  explicit AtomicFile(fs::path path, IfThere if_there = IfThere::Replace);
  AtomicFile(const AtomicFile&) = delete;
  /// Without finish(), what was written is thrown away.
  ~AtomicFile();

  File& file() { return file_; }
  /// If a file that is to be kept has appeared at the path, the new one gets another name, which
  /// the Error gives.
  void finish();
  void finish_with(std::string_view bytes) {
    file_.write(bytes);
    finish();
  }

 private:
  /// False if something is there.
  bool move_to_free(const fs::path& path);

  fs::path path_;
  fs::path partial_;
  IfThere if_there_;
  File file_;
};

void write_file_atomically(const fs::path& path, std::string_view bytes);

void create_folder(const fs::path& path);

/// A new folder among the system's temporary files, which is removed with this object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// Locks a folder against other Hunch processes for as long as the result lives.
[[nodiscard]] File lock_folder(const fs::path& folder);

}  // namespace hunch
