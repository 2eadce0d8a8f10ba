#include "encodings/utf8_only.h"

#include "util/error.h"
#include "util/unicode.h"

namespace hunch {
namespace {

class Utf8Only : public ByteSource {
 public:
  Utf8Only(std::unique_ptr<ByteSource> source, std::string name)
      : source_(in_whole_lines(std::move(source))), name_(std::move(name)) {}

  bool cut_off() const override { return source_->cut_off(); }

  bool read(std::string& out) override {
    const size_t before = out.size();
    if (!source_->read(out)) return false;
    const std::string_view piece = std::string_view(out).substr(before);
    if ((is_utf8(piece) && piece.find('\0') == std::string_view::npos) || cut_off()) return true;
    fail("{} is not UTF-8, and this Hunch was built without ICU; save it as UTF-8", name_);
  }

 private:
  std::unique_ptr<ByteSource> source_;
  std::string name_;
};

}  // namespace

std::unique_ptr<ByteSource> require_utf8(std::unique_ptr<ByteSource> bytes,
                                         const std::string& name) {
  return std::make_unique<Utf8Only>(std::move(bytes), name);
}

}  // namespace hunch
