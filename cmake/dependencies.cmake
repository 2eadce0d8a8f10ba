# Finds what every layer is built on, as the target hunch_dependencies.
#
# A portable build takes C++ libraries as headers alone, and links the C ones and the C++ runtime
# statically where it can. What it makes then needs little of the machine that it runs on.

add_library(hunch_dependencies INTERFACE)
target_include_directories(hunch_dependencies INTERFACE "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(hunch_dependencies INTERFACE HUNCH_VERSION="${PROJECT_VERSION}")

# For libraries that are nothing but headers, which then serve any target system.
function(hunch_use_headers target)
  foreach(header IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "HUNCH_INCLUDE_${header}" folder)
    find_path(${folder} "${header}" REQUIRED HINTS "${HUNCH_HEADERS}" NO_CMAKE_FIND_ROOT_PATH)
    target_include_directories(${target} SYSTEM INTERFACE "${${folder}}")
  endforeach()
endfunction()

hunch_use_headers(hunch_dependencies
  boost/math/special_functions/beta.hpp hwy/highway.h
  indicators/progress_bar.hpp nlohmann/json.hpp parallel_hashmap/phmap.h toml++/toml.h xxhash.h)

if(HUNCH_PORTABLE)
  hunch_use_headers(hunch_dependencies fmt/format.h)
  target_compile_definitions(hunch_dependencies INTERFACE FMT_HEADER_ONLY)
else()
  find_package(fmt CONFIG REQUIRED)
  target_link_libraries(hunch_dependencies INTERFACE fmt::fmt)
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

function(hunch_use_library header name)
  find_path(HUNCH_INCLUDE_${name} "${header}" REQUIRED)
  set(names ${name} ${ARGN})
  if(HUNCH_PORTABLE AND NOT WIN32)
    list(PREPEND names "lib${name}.a")
  endif()
  find_library(HUNCH_LIBRARY_${name} NAMES ${names} REQUIRED)
  target_include_directories(hunch_dependencies SYSTEM INTERFACE "${HUNCH_INCLUDE_${name}}")
  target_link_libraries(hunch_dependencies INTERFACE "${HUNCH_LIBRARY_${name}}")
endfunction()

hunch_use_library(bzlib.h bz2 libbz2)
hunch_use_library(zlib.h z zlib)
hunch_use_library(zstd.h zstd)

# Without it, what needs the network says so.
set(CURL_NO_CURL_CMAKE ON)
find_package(CURL 7.85)
