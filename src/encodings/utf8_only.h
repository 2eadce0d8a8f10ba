#pragma once

#include "util/io/stream.h"

namespace hunch {

/// The TextDecoder of a program that was built without ICU. Any other encoding is an Error.
std::unique_ptr<ByteSource> require_utf8(std::unique_ptr<ByteSource> bytes,
                                         const std::string& name);

}  // namespace hunch
