#include "util/io/protobuf.h"

#include "util/io/bytes.h"

namespace hunch {
namespace {

enum WireType : uint8_t { Varint = 0, Fixed64 = 1, Sized = 2, Fixed32 = 5 };

uint64_t read_varint(ByteCursor& cursor) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto byte = cursor.number<uint8_t>();
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  fail("it is damaged: a number does not end");
}

/// Calls visit(field, varint, bytes); one of the last two is missing.
void for_each_field(std::string_view message, auto&& visit) {
  for (ByteCursor cursor(message); !cursor.done();) {
    const uint64_t tag = read_varint(cursor);
    const uint64_t type = tag & 7;
    if (type == Varint) {
      visit(tag >> 3, std::optional(read_varint(cursor)), std::string_view());
    } else if (type == Sized || type == Fixed32 || type == Fixed64) {
      const uint64_t size = type == Sized ? read_varint(cursor) : type == Fixed32 ? 4 : 8;
      visit(tag >> 3, std::optional<uint64_t>(), cursor.take(size));
    } else {
      fail("it is damaged: it is no protocol buffer");
    }
  }
}

}  // namespace

ProtoMessage::ProtoMessage(std::string_view bytes) : bytes_(bytes) {
  for_each_field(bytes, [](auto...) {});
}

std::vector<std::string_view> ProtoMessage::all(int field) const {
  std::vector<std::string_view> values;
  for_each_field(bytes_, [&](uint64_t number, auto integer, std::string_view bytes) {
    if (std::cmp_equal(number, field) && !integer) values.push_back(bytes);
  });
  return values;
}

std::string_view ProtoMessage::bytes(int field) const {
  const auto values = all(field);
  return values.empty() ? "" : values.back();
}

uint64_t ProtoMessage::integer(int field) const {
  uint64_t value = 0;
  for_each_field(bytes_, [&](uint64_t number, auto integer, std::string_view) {
    if (std::cmp_equal(number, field) && integer) value = *integer;
  });
  return value;
}

float ProtoMessage::real(int field) const {
  return has(field) ? ByteCursor(bytes(field)).number<float>() : 0;
}

void ProtoWriter::varint(uint64_t value) {
  for (; value >= 0x80; value >>= 7) out_ += static_cast<char>(value | 0x80);
  out_ += static_cast<char>(value);
}

ProtoWriter& ProtoWriter::integer(int field, int64_t value) {
  varint(field << 3 | Varint);
  varint(value);
  return *this;
}

ProtoWriter& ProtoWriter::real(int field, float value) {
  varint(field << 3 | Fixed32);
  out_.append(reinterpret_cast<const char*>(&value), sizeof value);
  return *this;
}

ProtoWriter& ProtoWriter::wide_real(int field, double value) {
  varint(field << 3 | Fixed64);
  out_.append(reinterpret_cast<const char*>(&value), sizeof value);
  return *this;
}

ProtoWriter& ProtoWriter::bytes(int field, std::string_view value) {
  varint(field << 3 | Sized);
  varint(value.size());
  out_ += value;
  return *this;
}

}  // namespace hunch
