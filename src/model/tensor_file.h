// The safetensors container, which holds both models and checkpoints. See docs/formats.md.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "graph/tensor.h"

namespace hunch {

/// What a tensor file is for, and the newest version of that which this program knows.
struct FileFormat {
  std::string_view name;
  int version;
};

struct TensorFile {
  Tensors tensors;
  std::map<std::string, std::string> metadata;
  std::map<std::string, std::string> blobs = {};  ///< Stored as tensors of bytes.
  bool halved = false;                            ///< Whether the tensors are stored in bf16.

  /// An Error if the key is missing.
  const std::string& field(const std::string& key) const;
};

/// To the nearest, as a halved file holds them.
void round_to_bf16(Tensors& tensors);

/// Adds the format and a checksum to the metadata.
std::string serialize(TensorFile file, FileFormat format);

/// Damage, another format and a newer version are Errors that leave naming the file to the caller.
TensorFile deserialize(std::string_view bytes, FileFormat format);

}  // namespace hunch
