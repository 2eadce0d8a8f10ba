#include "util/io/stream.h"

#include <algorithm>
#include <array>
#include <utility>

#include "util/error.h"
#include "util/text.h"
#include "util/unicode.h"

namespace hunch {
namespace {

using namespace std::string_view_literals;

class FileSource : public ByteSource {
 public:
  FileSource(const fs::path& path, std::atomic<uint64_t>* bytes_read)
      : file_(path == "-" ? File::standard_input() : File(path, File::Mode::Read)),
        bytes_read_(bytes_read) {}

  bool read(std::string& out) override {
    const size_t count = file_.read(block_.data(), block_.size());
    out.append(block_.data(), count);
    if (bytes_read_ != nullptr) *bytes_read_ += count;
    return count > 0;
  }

 private:
  File file_;
  std::atomic<uint64_t>* bytes_read_;
  std::array<char, 131072> block_;
};

/// Shows a source's first bytes without consuming them, which a pipe cannot do by seeking.
class PeekedSource : public ByteSource {
 public:
  explicit PeekedSource(std::unique_ptr<ByteSource> source, size_t size = 16)
      : source_(std::move(source)), size_(size) {
    while (head_.size() < size_ && source_->read(head_)) {
    }
  }

  std::string_view head() const { return std::string_view(head_).substr(0, size_); }
  bool cut_off() const override { return source_->cut_off(); }

  bool read(std::string& out) override {
    if (head_.empty()) return source_->read(out);
    out += std::exchange(head_, {});
    return true;
  }

 private:
  std::unique_ptr<ByteSource> source_;
  size_t size_;
  std::string head_;
};

class WholeLines : public ByteSource {
 public:
  explicit WholeLines(std::unique_ptr<ByteSource> source) : source_(std::move(source)) {}

  bool cut_off() const override { return source_->cut_off(); }

  bool read(std::string& out) override {
    constexpr size_t kLongestHeld = 1 << 16;
    const size_t before = out.size();
    out += std::exchange(held_, {});
    while (source_->read(out)) {
      const std::string_view piece = std::string_view(out).substr(before);
      size_t end = piece.size();
      while (end > 0 && !is_newline(piece[end - 1])) --end;
      if (end == 0 && piece.size() < kLongestHeld) continue;
      if (end == 0) {
        // The last character may be incomplete, so it waits. It has at most four bytes.
        end = piece.size() - 1;
        while (end + 4 > piece.size() && (piece[end] & 0xC0) == 0x80) --end;
      }
      held_ = piece.substr(end);
      out.resize(before + end);
      return true;
    }
    return out.size() > before;
  }

 private:
  std::unique_ptr<ByteSource> source_;
  std::string held_;
};

std::atomic<TextDecoder> text_decoder = nullptr;

void refuse_other_archives(std::string_view head, const std::string& name) {
  constexpr std::array kArchives = {std::pair{"PK\3\4"sv, "zip"}, std::pair{"\3757zXZ"sv, "xz"},
                                    std::pair{"7z\xBC\xAF"sv, "7z"}, std::pair{"Rar!"sv, "rar"}};
  for (const auto& [magic, kind] : kArchives) {
    if (head.starts_with(magic)) fail("{} is a {} archive: unpack it first", name, kind);
  }
}

}  // namespace

std::unique_ptr<ByteSource> peek(std::unique_ptr<ByteSource> source, size_t size,
                                 std::string& head) {
  auto peeked = std::make_unique<PeekedSource>(std::move(source), size);
  head = peeked->head();
  return peeked;
}

std::string read_text(const fs::path& path) {
  constexpr size_t kMostBytes = 16 << 20;
  std::string text;
  for (const auto source = as_text(open_bytes(path), input_name(path)); source->read(text);) {
    if (text.size() > kMostBytes)
      fail("{} is over the limit of {} MB", input_name(path), kMostBytes >> 20);
  }
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text.substr(text.starts_with(kUtf8Bom) ? kUtf8Bom.size() : 0);
}

std::string input_name(const fs::path& path) {
  return path == "-" ? "standard input" : path.string();
}

std::unique_ptr<ByteSource> open_bytes(const fs::path& path, std::atomic<uint64_t>* bytes_read) {
  return std::make_unique<FileSource>(path, bytes_read);
}

std::unique_ptr<ByteSource> as_text(std::unique_ptr<ByteSource> bytes, const std::string& name) {
  auto source = std::make_unique<PeekedSource>(std::move(bytes));
  const std::string_view head = source->head();
  refuse_other_archives(head, name);

  if (const TextDecoder decode = text_decoder) return decode(std::move(source), name);
  if (head.find('\0') != std::string_view::npos) fail("{} is not text in UTF-8", name);
  return source;
}

std::string to_utf8(std::string bytes, const std::string& name) {
  if (is_utf8(bytes)) return bytes;
  std::string text;
  for (const auto source = as_text(source_of(std::move(bytes)), name); source->read(text);) {
  }
  return text;
}

void use_text_decoder(TextDecoder decoder) { text_decoder = decoder; }

std::unique_ptr<ByteSource> in_whole_lines(std::unique_ptr<ByteSource> source) {
  return std::make_unique<WholeLines>(std::move(source));
}

}  // namespace hunch
