#include "model/tensor_file.h"

#include <fmt/ranges.h>

#include <bit>
#include <cstring>
#include <deque>

#include "util/error.h"
#include "util/hash.h"
#include "util/json.h"
#include "util/text.h"

namespace hunch {
namespace {

static_assert(std::endian::native == std::endian::little,
              "tensors are stored as they lie in memory");

constexpr uint64_t kMaxHeaderBytes = 100 << 20;
constexpr const char* kMetadata = "__metadata__";
constexpr const char* kChecksum = "checksum";

std::string_view bytes_of(const Tensor& tensor) {
  return {reinterpret_cast<const char*>(tensor.values.data()),
          tensor.values.size() * sizeof(float)};
}

/// A number in bf16 is the upper half of the same in fp32.
constexpr size_t kHalvedBytes = 2;

std::string halved_bytes_of(const Tensor& tensor) {
  const std::string_view whole = bytes_of(tensor);
  std::string bytes;
  for (size_t i = 0; i < whole.size(); i += sizeof(float))
    bytes += whole.substr(i + kHalvedBytes, kHalvedBytes);
  return bytes;
}

/// Of the content rather than of the file, so that it survives another tool's rewriting.
std::string checksum(const TensorFile& file) {
  uint64_t hash = 0;
  for (const auto& [key, value] : file.metadata) {
    if (key != kChecksum) hash = hash_bytes(value, hash_bytes(key, hash));
  }
  for (const auto& [name, tensor] : file.tensors) {
    hash = hash_bytes(fmt::format("{} {}", name, fmt::join(tensor.shape, " ")), hash);
    hash = hash_bytes(bytes_of(tensor), hash);
  }
  for (const auto& [name, blob] : file.blobs) hash = hash_bytes(blob, hash_bytes(name, hash));
  return to_hex(hash);
}

void read_entry(const std::string& name, const nlohmann::json& entry, std::string_view data,
                uint64_t& unclaimed, TensorFile& file) {
  const bool blob = entry.at("dtype") == "U8";
  const bool halved = entry.at("dtype") == "BF16";
  if (!blob && !halved && entry.at("dtype") != "F32")
    fail("the tensor {} is not of type F32 or BF16", quote(name));
  const size_t each = blob ? 1 : halved ? kHalvedBytes : sizeof(float);
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<uint64_t, uint64_t>>();
  if (begin > end || end > data.size()) fail("it is cut off inside the tensor {}", quote(name));
  data = data.substr(begin, end - begin);
  const auto shape = entry.at("shape").get<std::vector<int64_t>>();
  auto bytes = static_cast<double>(each);
  for (const int64_t dim : shape) bytes *= dim < 0 ? std::nan("") : static_cast<double>(dim);
  if (bytes != static_cast<double>(data.size()) || data.size() > unclaimed) {
    fail("it is damaged: the tensor {} does not match its bytes", quote(name));
  }
  unclaimed -= data.size();
  if (blob) {
    file.blobs[name] = data;
    return;
  }
  Tensor& tensor = file.tensors[name] = {shape, std::vector<float>(data.size() / each)};
  auto* const values = reinterpret_cast<char*>(tensor.values.data());
  if (!halved) {
    std::ranges::copy(data, values);
    return;
  }
  for (size_t i = 0; i < data.size(); i += kHalvedBytes)
    std::memcpy(values + 2 * i + kHalvedBytes, &data[i], kHalvedBytes);
  file.halved = true;
}

void check_format(const TensorFile& file, FileFormat format) {
  const auto found = file.metadata.find("format");
  if (found == file.metadata.end()) fail("it is a safetensors file, but not a {}", format.name);
  if (found->second != format.name) fail("it is a {}, not a {}", quote(found->second), format.name);
  const std::string& version = file.field("format_version");
  if (parse_number<int>(version).value_or(format.version + 1) > format.version) {
    fail("it has format version {}, and this Hunch reads up to {}: update Hunch", quote(version),
         format.version);
  }
}

}  // namespace

const std::string& TensorFile::field(const std::string& key) const {
  const auto found = metadata.find(key);
  if (found == metadata.end()) fail("it is damaged: its metadata lacks '{}'", key);
  return found->second;
}

void round_to_bf16(Tensors& tensors) {
  for (auto& [name, tensor] : tensors) {
    for (float& value : tensor.values) {
      const auto bits = std::bit_cast<uint32_t>(value);
      value = std::bit_cast<float>((bits + 0x7fff + (bits >> 16 & 1)) & 0xffff0000);
    }
  }
}

std::string serialize(TensorFile file, FileFormat format) {
  if (file.halved) round_to_bf16(file.tensors);
  file.metadata["format"] = format.name;
  file.metadata["format_version"] = std::to_string(format.version);
  file.metadata[kChecksum] = checksum(file);
  Json header = {{kMetadata, file.metadata}};
  uint64_t offset = 0;
  std::vector<std::string_view> parts;
  const auto add = [&](const std::string& name, const char* type, const std::vector<int64_t>& shape,
                       std::string_view data) {
    header[name] = {
        {"dtype", type}, {"shape", shape}, {"data_offsets", {offset, offset + data.size()}}};
    offset += data.size();
    parts.push_back(data);
  };
  std::deque<std::string> halves;
  for (const auto& [name, tensor] : file.tensors) {
    file.halved ? add(name, "BF16", tensor.shape, halves.emplace_back(halved_bytes_of(tensor)))
                : add(name, "F32", tensor.shape, bytes_of(tensor));
  }
  for (const auto& [name, blob] : file.blobs) add(name, "U8", {std::ssize(blob)}, blob);
  std::string text = to_text(header);
  text.resize((text.size() + 7) / 8 * 8, ' ');

  const uint64_t length = text.size();
  std::string bytes(reinterpret_cast<const char*>(&length), sizeof length);
  bytes.reserve(sizeof length + length + offset);
  bytes += text;
  for (const std::string_view part : parts) bytes += part;
  return bytes;
}

TensorFile deserialize(std::string_view bytes, FileFormat format) {
  uint64_t length = 0;
  if (bytes.size() <= sizeof length || bytes[sizeof length] != '{')
    fail("it is not a safetensors file");
  std::memcpy(&length, bytes.data(), sizeof length);
  bytes.remove_prefix(sizeof length);
  if (length > kMaxHeaderBytes)
    fail("its header is over the limit of {} MB", kMaxHeaderBytes >> 20);
  if (length > bytes.size()) fail("it is cut off inside its header");

  TensorFile file;
  try {
    const nlohmann::json header = parse_wide_json(bytes.substr(0, length));
    if (header.contains(kMetadata)) header[kMetadata].get_to(file.metadata);
    check_format(file, format);
    uint64_t unclaimed = bytes.size() - length;
    for (const auto& [name, entry] : header.items()) {
      if (name != kMetadata) read_entry(name, entry, bytes.substr(length), unclaimed, file);
    }
  } catch (const Json::exception&) {
    fail("its header is damaged");
  }
  // A file that was edited on purpose leaves the checksum out.
  if (file.metadata.contains(kChecksum) && file.field(kChecksum) != checksum(file)) {
    fail("it is damaged: its checksum is wrong");
  }
  return file;
}

}  // namespace hunch
