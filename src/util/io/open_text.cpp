// This is kept out of stream.cpp, since a build of the runtime alone has no decompressors.
#include <utility>

#include "util/error.h"
#include "util/io/decompress.h"
#include "util/io/stream.h"

namespace hunch {

std::unique_ptr<ByteSource> open_text(const fs::path& path, std::atomic<uint64_t>* bytes_read) {
  return open_text(open_bytes(path, bytes_read), input_name(path));
}

std::unique_ptr<ByteSource> open_text(std::unique_ptr<ByteSource> bytes, const std::string& name) {
  std::string head;
  bytes = peek(std::move(bytes), kCompressionMagicBytes, head);
  if (head.starts_with("PAR1")) {
    fail(
        "{} is a Parquet file. Hunch's Python package reads those, with pyarrow installed: "
        "`python -m hunch.parquet FILE | hunch data build - -o FOLDER`",
        name);
  }
  if (const auto compression = detect_compression(head))
    bytes = decompress(std::move(bytes), *compression, name);
  return as_text(std::move(bytes), name);
}

}  // namespace hunch
