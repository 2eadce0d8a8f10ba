// The wire format of protocol buffers, which is all that lc0's weights, ONNX and TensorBoard need
// of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hunch {

/// One message's fields, as views of its bytes. Bytes that are no message are an Error.
class ProtoMessage {
 public:
  explicit ProtoMessage(std::string_view bytes);

  bool has(int field) const { return !all(field).empty(); }
  /// Every value of a field that has a length or a fixed size.
  std::vector<std::string_view> all(int field) const;

  // A missing field is empty or zero.
  std::string_view bytes(int field) const;
  ProtoMessage message(int field) const { return ProtoMessage(bytes(field)); }
  uint64_t integer(int field) const;
  float real(int field) const;

 private:
  std::string_view bytes_;
};

class ProtoWriter {
 public:
  ProtoWriter& integer(int field, int64_t value);
  ProtoWriter& real(int field, float value);
  ProtoWriter& wide_real(int field, double value);
  ProtoWriter& bytes(int field, std::string_view value);
  ProtoWriter& message(int field, const ProtoWriter& value) { return bytes(field, value.out_); }

  const std::string& text() const { return out_; }

 private:
  void varint(uint64_t value);

  std::string out_;
};

}  // namespace hunch
