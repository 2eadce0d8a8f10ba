# libhunch: the C interface of include/hunch, and how it is installed.

if(EMSCRIPTEN)
  add_executable(hunch_library "${PROJECT_BINARY_DIR}/generated/empty.cpp")
  set_target_properties(hunch_library PROPERTIES SUFFIX .wasm)
  # web/src/wasm/hunch.ts takes the place of Emscripten's JavaScript.
  target_link_options(hunch_library PRIVATE -fwasm-exceptions --no-entry -sSTANDALONE_WASM
    -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=64MB -sSTACK_SIZE=4MB
    -sEXPORTED_FUNCTIONS=_malloc,_free)
  # conda-forge pairs Emscripten with a Binaryen that is too old for it, which -O1 does not run.
  # The code itself is compiled with -O3.
  target_link_options(hunch_library PRIVATE -O1 -Wno-version-check LINKER:--strip-debug)
else()
  add_library(hunch_library SHARED "${PROJECT_BINARY_DIR}/generated/empty.cpp")
  add_library(hunch::hunch ALIAS hunch_library)
  set_target_properties(hunch_library PROPERTIES EXPORT_NAME hunch SOVERSION 0)
  # A sanitizer's functions come from the program.
  if(NOT APPLE AND NOT WIN32 AND NOT HUNCH_SANITIZE)
    target_link_options(hunch_library PRIVATE LINKER:--as-needed LINKER:--no-undefined
                        "LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/api/exports.map")
  endif()
endif()

set_target_properties(hunch_library PROPERTIES OUTPUT_NAME hunch)
target_include_directories(hunch_library PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                                "$<INSTALL_INTERFACE:include>")
target_link_libraries(hunch_library PRIVATE hunch_api)
