#include "util/io/decompress.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <zlib.h>
#include <zstd.h>

#include <array>
#include <new>
#include <span>
#include <utility>

#include "util/error.h"

namespace hunch {
namespace {

struct Step {
  size_t consumed;
  size_t produced;
  bool stream_ended;
  const char* error;  ///< Null if all is well.
};

class Zstd {
 public:
  Zstd() {
    if (!context_) throw std::bad_alloc();
    // Accept archives made with --long.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  Step step(std::span<char> in, std::span<char> out) {
    ZSTD_inBuffer input{in.data(), in.size(), 0};
    ZSTD_outBuffer output{out.data(), out.size(), 0};
    const size_t status = ZSTD_decompressStream(context_.get(), &output, &input);
    return {input.pos, output.pos, status == 0,
            ZSTD_isError(status) != 0 ? ZSTD_getErrorName(status) : nullptr};
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

class Gzip {
 public:
  Gzip() {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  Gzip(const Gzip&) = delete;
  ~Gzip() { inflateEnd(&stream_); }

  Step step(std::span<char> in, std::span<char> out) {
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = out.size();
    const int status = inflate(&stream_, Z_NO_FLUSH);
    const bool good = status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR;
    if (status == Z_STREAM_END) inflateReset(&stream_);
    return {in.size() - stream_.avail_in, out.size() - stream_.avail_out, status == Z_STREAM_END,
            good ? nullptr : "bad gzip data"};
  }

 private:
  z_stream stream_{};
};

class Bzip2 {
 public:
  Bzip2() { start(); }
  Bzip2(const Bzip2&) = delete;
  ~Bzip2() { BZ2_bzDecompressEnd(&stream_); }

  Step step(std::span<char> in, std::span<char> out) {
    stream_.next_in = in.data();
    stream_.avail_in = in.size();
    stream_.next_out = out.data();
    stream_.avail_out = out.size();
    const int status = BZ2_bzDecompress(&stream_);
    const Step done{in.size() - stream_.avail_in, out.size() - stream_.avail_out,
                    status == BZ_STREAM_END, status < 0 ? "bad bzip2 data" : nullptr};
    if (done.stream_ended) {
      BZ2_bzDecompressEnd(&stream_);
      start();
    }
    return done;
  }

 private:
  void start() {
    stream_ = {};
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  bz_stream stream_{};
};

template <class Codec>
class Decompressor : public ByteSource {
 public:
  Decompressor(std::unique_ptr<ByteSource> source, std::string name)
      : source_(std::move(source)), name_(std::move(name)) {}

  bool cut_off() const override { return source_ended_ && in_stream_; }

  bool read(std::string& out) override {
    while (true) {
      if (used_ == input_.size()) {
        input_.clear();
        used_ = 0;
        source_ended_ = source_ended_ || !source_->read(input_);
      }
      if (!in_stream_) {
        // Some tools pad an archive with zeros.
        used_ = std::min(input_.find_first_not_of('\0', used_), input_.size());
        if (source_ended_) return false;
        if (used_ == input_.size()) continue;
      }
      const Step step = codec_.step(std::span(input_).subspan(used_), block_);
      if (step.error != nullptr) fail("{} is damaged: {}", name_, step.error);
      used_ += step.consumed;
      in_stream_ = !step.stream_ended;
      out.append(block_.data(), step.produced);
      if (step.produced > 0) return true;
      if (source_ended_) return false;
    }
  }

 private:
  std::unique_ptr<ByteSource> source_;
  std::string name_;
  Codec codec_;
  std::string input_;
  size_t used_ = 0;
  bool in_stream_ = false;
  bool source_ended_ = false;
  std::array<char, 131072> block_;
};

}  // namespace

std::optional<std::string> unpack_zstd(std::string_view frame, size_t limit) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  std::string bytes(limit, '\0');
  const size_t size =
      ZSTD_decompressDCtx(context.get(), bytes.data(), limit, frame.data(), frame.size());
  return ZSTD_isError(size) != 0 ? std::nullopt : std::optional(bytes.substr(0, size));
}

std::optional<Compression> detect_compression(std::string_view first_bytes) {
  // Archives from pzstd, such as Lichess's, open with a skippable frame.
  const bool skippable = first_bytes.size() >= 4 && (first_bytes[0] & 0xF0) == 0x50 &&
                         first_bytes.substr(1, 3) == "\x2A\x4D\x18";
  if (skippable || first_bytes.starts_with("\x28\xB5\x2F\xFD")) return Compression::Zstd;
  if (first_bytes.starts_with("\x1F\x8B")) return Compression::Gzip;
  if (first_bytes.starts_with("BZh")) return Compression::Bzip2;
  return std::nullopt;
}

std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> source, Compression compression,
                                       std::string name) {
  if (compression == Compression::Zstd) {
    return std::make_unique<Decompressor<Zstd>>(std::move(source), std::move(name));
  }
  if (compression == Compression::Gzip) {
    return std::make_unique<Decompressor<Gzip>>(std::move(source), std::move(name));
  }
  return std::make_unique<Decompressor<Bzip2>>(std::move(source), std::move(name));
}

}  // namespace hunch
