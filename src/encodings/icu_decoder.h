#pragma once

#include "util/io/stream.h"

namespace hunch {

/// A TextDecoder. What is not UTF-8 goes to ICU, which tells its encoding and converts it. A few
/// names say little about their code page, so a note names the one that was used.
std::unique_ptr<ByteSource> decode_with_icu(std::unique_ptr<ByteSource> bytes,
                                            const std::string& name);

}  // namespace hunch
