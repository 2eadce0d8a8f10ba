#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "util/io/stream.h"

namespace hunch {

enum class Compression : uint8_t { Zstd, Gzip, Bzip2 };

/// How many first bytes detect_compression() needs.
constexpr size_t kCompressionMagicBytes = 4;

std::optional<Compression> detect_compression(std::string_view first_bytes);

/// Unpacks any number of streams laid end to end, as parallel compressors write them. Damage is
/// an Error that names `name`; an early end only sets cut_off().
std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> source, Compression compression,
                                       std::string name);

/// One whole zstd frame. Nothing if it is damaged, or unpacks to more than `limit` bytes.
std::optional<std::string> unpack_zstd(std::string_view frame, size_t limit);

}  // namespace hunch
