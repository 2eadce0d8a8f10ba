# The libraries that Hunch is built on. Each is taken from the system, or from CMAKE_PREFIX_PATH, if
# it is there and new enough. Otherwise its source is fetched.

include(FetchContent)

# Sets `variable` to the folder of the source. The library's own build is never run.
function(hunch_fetch name url checksum variable)
  string(TOUPPER "FETCHCONTENT_SOURCE_DIR_HUNCH_${name}" override)
  set(archive "${FETCHCONTENT_BASE_DIR}/hunch_${name}-${checksum}")
  # FetchContent's own download would try again for over a minute where there is no network.
  if(NOT ${override} AND NOT EXISTS "${archive}")
    message(STATUS "Fetching ${url}")
    file(DOWNLOAD "${url}" "${archive}.part" STATUS status INACTIVITY_TIMEOUT 30 TLS_VERIFY ON)
    list(POP_FRONT status code reason)
    if(code)
      message(FATAL_ERROR "The library ${name} is missing or too old here, and ${url} cannot be "
                          "fetched: ${reason}. Install it, and name its prefix in CMAKE_PREFIX_PATH. "
                          "docs/installing.md lists them all.")
    endif()
    file(RENAME "${archive}.part" "${archive}")
  endif()
  FetchContent_Declare(hunch_${name} URL "${archive}" URL_HASH SHA256=${checksum}
                       DOWNLOAD_NAME archive.tar SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(hunch_${name})
  set(${variable} "${hunch_${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

function(hunch_is_new_enough result folder)
  file(STRINGS "${folder}/${library_HEADER}" lines REGEX "${library_MATCHING}")
  if(NOT lines)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# hunch_use_headers(NAME    A library that is nothing but headers, which serve any target system.
#   HEADER file MATCHING regex    A version will do if a line of that file matches.
#   URL url SHA256 checksum       Its source,
#   INCLUDE folder)               and where the headers are in that.
function(hunch_use_headers name)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "HEADER;MATCHING;URL;SHA256;INCLUDE" "")
  find_path(HUNCH_INCLUDE_${name} "${library_HEADER}" HINTS "${HUNCH_HEADERS}"
            VALIDATOR hunch_is_new_enough NO_CMAKE_FIND_ROOT_PATH)
  if(HUNCH_INCLUDE_${name})
    target_include_directories(hunch_dependencies SYSTEM INTERFACE "${HUNCH_INCLUDE_${name}}")
  else()
    hunch_fetch(${name} "${library_URL}" ${library_SHA256} source)
    # In front, since a folder that has the others may have an older one of these.
    target_include_directories(hunch_dependencies SYSTEM BEFORE INTERFACE "${source}/${library_INCLUDE}")
  endif()
endfunction()

# hunch_use_library(NAME    A library in C, with the same keys as above, and
#   ALSO names...           its other names,
#   SOURCES patterns...     what is compiled if it is fetched,
#   DEFINES names...)       and with what.
macro(hunch_use_library name)
  hunch_find_or_fetch(${ARGV})
  if(TARGET hunch_${name})
    enable_language(C)
  endif()
endmacro()

function(hunch_find_or_fetch name)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "HEADER;URL;SHA256;INCLUDE" "ALSO;SOURCES;DEFINES")
  set(names ${name} ${library_ALSO})
  if(HUNCH_PORTABLE AND NOT WIN32)
    list(PREPEND names "lib${name}.a")
  endif()
  find_path(HUNCH_INCLUDE_${name} "${library_HEADER}")
  find_library(HUNCH_LIBRARY_${name} NAMES ${names})
  if(HUNCH_INCLUDE_${name} AND HUNCH_LIBRARY_${name})
    target_include_directories(hunch_dependencies SYSTEM INTERFACE "${HUNCH_INCLUDE_${name}}")
    target_link_libraries(hunch_dependencies INTERFACE "${HUNCH_LIBRARY_${name}}")
    return()
  endif()
  hunch_fetch(${name} "${library_URL}" ${library_SHA256} source)
  list(TRANSFORM library_SOURCES PREPEND "${source}/")
  file(GLOB files ${library_SOURCES})
  add_library(hunch_${name} STATIC EXCLUDE_FROM_ALL ${files})
  target_include_directories(hunch_${name} SYSTEM PUBLIC "${source}/${library_INCLUDE}")
  target_compile_definitions(hunch_${name} PRIVATE ${library_DEFINES})
  target_compile_options(hunch_${name} PRIVATE -w)
  target_link_libraries(hunch_dependencies INTERFACE hunch_${name})
endfunction()
