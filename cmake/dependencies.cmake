# Finds what every layer is built on, as the target hunch_dependencies.
#
# A portable build takes C++ libraries as headers alone, and links the C ones and the C++ runtime
# statically where it can. What it makes then needs little of the machine that it runs on.

add_library(hunch_dependencies INTERFACE)
target_include_directories(hunch_dependencies INTERFACE "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(hunch_dependencies INTERFACE HUNCH_VERSION="${PROJECT_VERSION}")

include(cmake/libraries.cmake)

hunch_use_headers(boost HEADER boost/version.hpp MATCHING "define BOOST_VERSION 1(08[1-9]|09|[1-9])" INCLUDE .
  URL https://archives.boost.io/release/1.91.0/source/boost_1_91_0.tar.bz2
  SHA256 de5e6b0e4913395c6bdfa90537febd9028ea4c0735d2cdb0cd9b45d5f51264f5)
hunch_use_headers(highway HEADER hwy/base.h MATCHING "define HWY_MINOR ([3-9]|[1-9][0-9])" INCLUDE .
  URL https://github.com/google/highway/archive/refs/tags/1.4.0.tar.gz
  SHA256 e72241ac9524bb653ae52ced768b508045d4438726a303f10181a38f764a453c)
hunch_use_headers(indicators HEADER indicators/progress_bar.hpp MATCHING "class ProgressBar" INCLUDE include
  URL https://github.com/p-ranav/indicators/archive/v2.3.tar.gz
  SHA256 70da7a693ff7a6a283850ab6d62acf628eea17d386488af8918576d0760aef7b)
hunch_use_headers(json HEADER nlohmann/json.hpp MATCHING "version 3[.]1[2-9]" INCLUDE include
  URL https://github.com/nlohmann/json/archive/v3.12.0.tar.gz
  SHA256 4b92eb0c06d10683f7447ce9406cb97cd4b453be18d7279320f7b2f025c10187)
hunch_use_headers(phmap HEADER parallel_hashmap/phmap_config.h MATCHING "define PHMAP_VERSION_MAJOR 2" INCLUDE .
  URL https://github.com/greg7mdp/parallel-hashmap/archive/v2.0.0.tar.gz
  SHA256 4f462f51a3468166ea4cf87c80e001dc1999093264cf55cbda3492ca39a7730b)
hunch_use_headers(toml HEADER toml++/impl/version.h MATCHING "define TOML_LIB_MINOR [3-9]" INCLUDE include
  URL https://github.com/marzer/tomlplusplus/archive/refs/tags/v3.3.0.tar.gz
  SHA256 fc1a5eb410f3c67e90e5ad1264a1386d020067cfb01b633cc8c0441789aa6cf2)
hunch_use_headers(xxhash HEADER xxhash.h MATCHING "define XXH_VERSION_MINOR +[89]" INCLUDE .
  URL https://github.com/Cyan4973/xxHash/archive/v0.8.3.tar.gz
  SHA256 aae608dfe8213dfd05d909a57718ef82f30722c392344583d3f39050c7f29a80)

if(NOT HUNCH_PORTABLE)
  find_package(fmt 11 CONFIG QUIET)
endif()
if(fmt_FOUND AND NOT HUNCH_PORTABLE)
  target_link_libraries(hunch_dependencies INTERFACE fmt::fmt)
else()
  hunch_use_headers(fmt HEADER fmt/base.h MATCHING "define FMT_VERSION" INCLUDE include
    URL https://github.com/fmtlib/fmt/archive/12.1.0.tar.gz
    SHA256 ea7de4299689e12b6dddd392f9896f08fb0777ac7168897a244a6d6085043fea)
  target_compile_definitions(hunch_dependencies INTERFACE FMT_HEADER_ONLY)
endif()

if(EMSCRIPTEN)
  return()
endif()

find_package(Threads REQUIRED)
target_link_libraries(hunch_dependencies INTERFACE Threads::Threads)

if(HUNCH_PORTABLE AND WIN32)
  target_link_options(hunch_dependencies INTERFACE -static)
elseif(HUNCH_PORTABLE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_link_options(hunch_dependencies INTERFACE -static-libstdc++ -static-libgcc)
endif()

if(HUNCH_RUNTIME_ONLY)
  return()
endif()

hunch_use_library(bz2 ALSO libbz2 HEADER bzlib.h INCLUDE .
  SOURCES blocksort.c bzlib.c compress.c crctable.c decompress.c huffman.c randtable.c
  URL https://gitlab.com/bzip2/bzip2/-/archive/bzip2-1.0.8/bzip2-bzip2-1.0.8.tar.gz
  SHA256 db106b740252669664fd8f3a1c69fe7f689d5cd4b132f82ba82b9afba27627df)
hunch_use_library(z ALSO zlib HEADER zlib.h INCLUDE . SOURCES *.c DEFINES HAVE_UNISTD_H
  URL https://gnupg.org/ftp/gcrypt/zlib/zlib-1.3.2.tar.gz
  SHA256 bb329a0a2cd0274d05519d61c667c062e06990d72e125ee2dfa8de64f0119d16)
hunch_use_library(zstd HEADER zstd.h INCLUDE lib
  SOURCES lib/common/*.c lib/compress/*.c lib/decompress/*.c DEFINES ZSTD_DISABLE_ASM
  URL https://github.com/facebook/zstd/archive/v1.5.7.tar.gz
  SHA256 37d7284556b20954e56e1ca85b80226768902e2edabd3b649e9e72c0c9012ee3)

if(PROJECT_IS_TOP_LEVEL)
  hunch_use_headers(cli11 HEADER CLI/Version.hpp MATCHING "define CLI11_VERSION \"2[.]([7-9]|[1-9][0-9])" INCLUDE include
    URL https://github.com/CLIUtils/CLI11/archive/v2.7.2.tar.gz
    SHA256 46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da)
  # Debian and others ship it cut in two, and that header alone does not link.
  hunch_use_headers(httplib HEADER httplib.h MATCHING "Server::set_pre_request_handler" INCLUDE .
    URL https://github.com/yhirose/cpp-httplib/archive/refs/tags/v0.43.2.tar.gz
    SHA256 c2aba52598df7b2169a0510497fdd95c843421040b0997db82fefa22f9d50a5b)
endif()

# Without it, what needs the network says so.
set(CURL_NO_CURL_CMAKE ON)
find_package(CURL 7.85)
