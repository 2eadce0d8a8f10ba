# Writes a C++ source whose function FUNCTION lists the bytes of FILES (see src/util/embedded.h).
#
#   cmake -DFUNCTION=name -DFILES=a|b -DOUTPUT=out.cpp -P embed.cmake
string(REPLACE "|" ";" FILES "${FILES}")
set(entries "")
foreach(path IN LISTS FILES)
  cmake_path(GET path STEM name)
  file(SIZE "${path}" size)
  file(READ "${path}" hex HEX)
  # A string literal compiles many times faster than an array of numbers. A match is slow whatever its
  # length, so each takes eight bytes, and zeros past the size fill the last.
  math(EXPR missing "(8 - ${size} % 8) % 8")
  string(REPEAT "00" ${missing} padding)
  string(REGEX REPLACE "(..)(..)(..)(..)(..)(..)(..)(..)" [[\\x\1\\x\2\\x\3\\x\4\\x\5\\x\6\\x\7\\x\8]]
         escaped "${hex}${padding}")
  string(APPEND entries "    {\"${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include <vector>

#include \"util/embedded.h\"

namespace hunch {

std::span<const EmbeddedFile> ${FUNCTION}() {
  static const std::vector<EmbeddedFile> files = {
${entries}  };
  return files;
}

}  // namespace hunch
")
