#include "convert/zip.h"

#include <zlib.h>

#include "util/io/bytes.h"
#include "util/text.h"

namespace hunch {
namespace {

/// A field with this value has its real one in a zip64 record.
constexpr uint32_t kElsewhere = 0xFFFFFFFF;

uint64_t directory_offset(std::string_view bytes) {
  const size_t end = bytes.rfind("PK\5\6");
  if (end == std::string_view::npos) fail("it is a zip archive that is cut off");
  const auto offset = ByteCursor(bytes, end + 16).number<uint32_t>();
  if (offset != kElsewhere || end < 20) return offset;
  const auto record = ByteCursor(bytes, end - 12).number<uint64_t>();
  ByteCursor cursor(bytes, record);
  cursor.take(48);
  return cursor.number<uint64_t>();
}

void read_zip64_fields(std::string_view extra, std::initializer_list<uint64_t*> fields) {
  for (ByteCursor records(extra); !records.done();) {
    const auto kind = records.number<uint16_t>();
    ByteCursor record(records.take(records.number<uint16_t>()));
    for (uint64_t* field : fields) {
      if (kind == 1 && *field == kElsewhere) *field = record.number<uint64_t>();
    }
  }
}

}  // namespace

ZipArchive::ZipArchive(std::string_view bytes) : bytes_(bytes) {
  for (ByteCursor cursor(bytes, directory_offset(bytes)); cursor.take(4) == "PK\1\2";) {
    Member member{};
    cursor.take(6);
    member.compressed = cursor.number<uint16_t>() != 0;
    cursor.take(4);
    member.checksum = cursor.number<uint32_t>();
    uint64_t packed = cursor.number<uint32_t>();
    member.size = cursor.number<uint32_t>();
    const auto lengths = cursor.number<std::array<uint16_t, 3>>();
    cursor.take(8);
    member.offset = cursor.number<uint32_t>();
    const std::string_view name = cursor.take(lengths[0]);
    read_zip64_fields(cursor.take(lengths[1]), {&member.size, &packed, &member.offset});
    cursor.take(lengths[2]);
    members_[name] = member;
  }
}

std::string_view ZipArchive::read(std::string_view name) const {
  const auto found = members_.find(name);
  if (found == members_.end()) fail("it is damaged: it lacks {}", quote(name));
  const Member& member = found->second;
  if (member.compressed)
    fail("{} in it is compressed, which torch.save never does; save it again", quote(name));
  ByteCursor cursor(bytes_, member.offset);
  cursor.take(26);
  const auto lengths = cursor.number<std::array<uint16_t, 2>>();
  cursor.take(lengths[0] + lengths[1]);
  const std::string_view data = cursor.take(member.size);
  // PyTorch can be told to leave the checksums at zero.
  if (member.checksum != 0 &&
      member.checksum != crc32_z(0, reinterpret_cast<const Bytef*>(data.data()), data.size())) {
    fail("it is damaged: the checksum of {} is wrong", quote(name));
  }
  return data;
}

}  // namespace hunch
