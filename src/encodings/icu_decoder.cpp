#include "encodings/icu_decoder.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <array>
#include <optional>

#include "util/error.h"
#include "util/progress.h"
#include "util/text.h"
#include "util/unicode.h"

namespace hunch {
namespace {

/// How much of a text ICU's statistics look at.
constexpr size_t kSampleBytes = 8000;

/// Empty if ICU finds nothing that speaks for any encoding.
std::string detect_encoding(std::string_view sample) {
  constexpr int kNoEvidence = 10;
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UCharsetDetector, decltype(&ucsdet_close)> detector(ucsdet_open(&status),
                                                                            ucsdet_close);
  ucsdet_setText(detector.get(), sample.data(), static_cast<int32_t>(sample.size()), &status);
  const UCharsetMatch* match = ucsdet_detect(detector.get(), &status);
  if (match == nullptr || ucsdet_getConfidence(match, &status) <= kNoEvidence) return "";
  const std::string name = ucsdet_getName(match, &status);
  // As in browsers: the two differ only where the first has control characters.
  return name == "ISO-8859-1" ? "windows-1252" : name;
}

/// From one encoding to UTF-8, a piece at a time.
class Converter {
 public:
  explicit Converter(const std::string& encoding) : from_(open(encoding)), to_(open("UTF-8")) {}

  void append(std::string_view bytes, std::string& out) {
    std::array<char, 1 << 14> block;
    const char* source = bytes.data();
    for (UErrorCode status = U_BUFFER_OVERFLOW_ERROR; status == U_BUFFER_OVERFLOW_ERROR;) {
      status = U_ZERO_ERROR;
      char* target = block.data();
      ucnv_convertEx(to_.get(), from_.get(), &target, block.data() + block.size(), &source,
                     bytes.data() + bytes.size(), pivot_.data(), &pivot_read_, &pivot_written_,
                     pivot_.data() + pivot_.size(), 0, 0, &status);
      out.append(block.data(), target);
    }
  }

 private:
  using Handle = std::unique_ptr<UConverter, decltype(&ucnv_close)>;

  static Handle open(const std::string& encoding) {
    UErrorCode status = U_ZERO_ERROR;
    Handle handle(ucnv_open(encoding.c_str(), &status), ucnv_close);
    if (!handle) fail("text in {} cannot be read; save it as UTF-8", encoding);
    return handle;
  }

  Handle from_;
  Handle to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_written_ = pivot_.data();
};

/// UTF-16 or UTF-32.
class WideText : public ByteSource {
 public:
  WideText(std::unique_ptr<ByteSource> source, const std::string& encoding)
      : source_(std::move(source)), converter_(encoding) {}

  bool cut_off() const override { return source_->cut_off(); }

  bool read(std::string& out) override {
    const size_t before = out.size();
    for (std::string piece; out.size() == before && source_->read(piece); piece.clear())
      converter_.append(piece, out);
    return out.size() > before;
  }

 private:
  std::unique_ptr<ByteSource> source_;
  Converter converter_;
};

/// Collections of games are often joined from files in different encodings, so each line that is
/// UTF-8 stays as it is.
class NarrowText : public ByteSource {
 public:
  NarrowText(std::unique_ptr<ByteSource> source, std::string name)
      : source_(in_whole_lines(std::move(source))), name_(std::move(name)) {}

  bool cut_off() const override { return source_->cut_off(); }

  bool read(std::string& out) override {
    const size_t before = out.size();
    if (!source_->read(out)) return false;
    if (is_utf8(std::string_view(out).substr(before)) || cut_off()) return true;
    const std::string piece = out.substr(before);
    out.resize(before);
    const std::vector<std::string_view> lines = lines_of(piece);
    if (!converter_) choose_converter(lines);
    for (const std::string_view line : lines) {
      if (is_utf8(line)) {
        out += line;
      } else {
        converter_->append(line, out);
      }
    }
    return true;
  }

 private:
  static std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    for (; !text.empty(); text.remove_prefix(lines.back().size()))
      lines.push_back(text.substr(0, std::ranges::find_if(text, is_newline) - text.begin() + 1));
    return lines;
  }

  void choose_converter(std::span<const std::string_view> lines) {
    std::string sample;
    for (const std::string_view line : lines) {
      if (!is_utf8(line)) sample += line;
    }
    for (const std::string_view line : lines) {
      if (ascii_length(line) == line.size()) sample += line;
    }
    const std::string encoding = detect_encoding(std::string_view(sample).substr(0, kSampleBytes));
    if (encoding.empty())
      fail("{} is not UTF-8, and its encoding cannot be told; save it as UTF-8", name_);
    converter_.emplace(encoding);
    note(fmt::format("{} is not UTF-8, and is read as {}; if names look wrong, save it as UTF-8",
                     name_, encoding));
  }

  std::unique_ptr<ByteSource> source_;
  std::string name_;
  std::optional<Converter> converter_;
};

}  // namespace

std::unique_ptr<ByteSource> decode_with_icu(std::unique_ptr<ByteSource> bytes,
                                            const std::string& name) {
  constexpr size_t kHeadBytes = 32;
  std::string head;
  bytes = peek(std::move(bytes), kHeadBytes, head);
  // No text in a narrow encoding has a zero byte or starts with a wide one's byte-order mark.
  if (head.find('\0') == std::string::npos && !head.starts_with("\xFF\xFE") &&
      !head.starts_with("\xFE\xFF")) {
    return std::make_unique<NarrowText>(std::move(bytes), name);
  }
  const std::string encoding = detect_encoding(head);
  if (!encoding.starts_with("UTF-16") && !encoding.starts_with("UTF-32"))
    fail("{} is a binary file, not text", name);
  return std::make_unique<WideText>(std::move(bytes), encoding);
}

}  // namespace hunch
