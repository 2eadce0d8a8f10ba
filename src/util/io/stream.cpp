#include "util/io/stream.h"

#include <algorithm>
#include <array>
#include <utility>

#include "util/error.h"
#include "util/text.h"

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

class Utf16Source : public ByteSource {
 public:
  Utf16Source(std::unique_ptr<ByteSource> source, bool big_endian)
      : source_(std::move(source)), big_endian_(big_endian) {}

  bool cut_off() const override { return source_->cut_off(); }

  bool read(std::string& out) override {
    const size_t before = out.size();
    while (out.size() == before && source_->read(pending_)) {
      size_t i = 0;
      for (; i + 1 < pending_.size(); i += 2) {
        const auto high = static_cast<unsigned char>(pending_[big_endian_ ? i : i + 1]);
        const auto low = static_cast<unsigned char>(pending_[big_endian_ ? i + 1 : i]);
        append_unit(out, high << 8 | low);
      }
      pending_.erase(0, i);
    }
    return out.size() > before;
  }

 private:
  void append_unit(std::string& out, char32_t unit) {
    if (unit >= 0xD800 && unit < 0xDC00) {
      surrogate_ = unit & 0x3FF;
    } else if (unit >= 0xDC00 && unit < 0xE000) {
      append_utf8(out, 0x10000 + (surrogate_ << 10) + (unit & 0x3FF));
    } else {
      append_utf8(out, unit);
    }
  }

  std::unique_ptr<ByteSource> source_;
  bool big_endian_;
  std::string pending_;
  char32_t surrogate_ = 0;
};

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
  return to_utf8(std::string_view(text).substr(text.starts_with(kUtf8Bom) ? kUtf8Bom.size() : 0));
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

  // Without a byte-order mark, UTF-16 shows in ASCII text as a zero in every other byte.
  const auto zeros_from = [&](size_t i) {
    return head.size() >= 4 && head[i] == 0 && head[i + 2] == 0 && head[1 - i] != 0 &&
           head[3 - i] != 0;
  };
  const bool big_endian = head.starts_with("\xFE\xFF") || zeros_from(0);
  if (big_endian || head.starts_with("\xFF\xFE") || zeros_from(1)) {
    return std::make_unique<Utf16Source>(std::move(source), big_endian);
  }
  if (head.find('\0') != std::string_view::npos) fail("{} is a binary file, not text", name);
  return source;
}

}  // namespace hunch
