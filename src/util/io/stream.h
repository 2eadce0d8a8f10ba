#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "util/io/file.h"

namespace hunch {

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  /// Appends some bytes to `out`, in a piece of bounded size. False, with none, at the end.
  virtual bool read(std::string& out) = 0;

  /// Whether the end came in the middle of a compressed stream.
  virtual bool cut_off() const { return false; }
};

class MemorySource : public ByteSource {
 public:
  explicit MemorySource(std::string bytes, size_t piece = 1 << 16)
      : bytes_(std::move(bytes)), piece_(piece) {}

  bool read(std::string& out) override {
    if (used_ >= bytes_.size()) return false;
    out.append(bytes_, used_, piece_);
    used_ += piece_;
    return true;
  }

 private:
  std::string bytes_;
  size_t piece_;
  size_t used_ = 0;
};

inline std::unique_ptr<ByteSource> source_of(std::string bytes) {
  return std::make_unique<MemorySource>(std::move(bytes));
}

/// Opens a text file, or standard input for "-". The content, not the name, decides whether it is
/// unpacked (zstd, gzip, bzip2) or converted to UTF-8. Other binary content is an Error.
/// `bytes_read`, if given, is raised by what is taken from the file itself.
std::unique_ptr<ByteSource> open_text(const fs::path& path,
                                      std::atomic<uint64_t>* bytes_read = nullptr);

/// The same for bytes that come from elsewhere. `name` is for messages.
std::unique_ptr<ByteSource> open_text(std::unique_ptr<ByteSource> bytes, const std::string& name);

/// The first and last steps of open_text(), between which it unpacks.
std::unique_ptr<ByteSource> open_bytes(const fs::path& path,
                                       std::atomic<uint64_t>* bytes_read = nullptr);
std::unique_ptr<ByteSource> as_text(std::unique_ptr<ByteSource> bytes, const std::string& name);

/// The same for text that is in memory.
std::string to_utf8(std::string bytes, const std::string& name);

/// Gives text of any encoding as UTF-8. encodings/ has one. Until a program installs it, as_text()
/// takes all text for UTF-8.
using TextDecoder = std::unique_ptr<ByteSource> (*)(std::unique_ptr<ByteSource> bytes,
                                                    const std::string& name);
void use_text_decoder(TextDecoder decoder);

/// The same bytes, in pieces that end with a line. A very long line is cut between two characters.
std::unique_ptr<ByteSource> in_whole_lines(std::unique_ptr<ByteSource> source);

/// All of a small file that a person wrote, such as settings or a token, as UTF-8 without a mark.
std::string read_text(const fs::path& path);

/// Copies the first `size` bytes of `source`, or all that it has, to `head`. They stay in the
/// result.
std::unique_ptr<ByteSource> peek(std::unique_ptr<ByteSource> source, size_t size,
                                 std::string& head);

/// How messages refer to what open_text() opens.
std::string input_name(const fs::path& path);

}  // namespace hunch
