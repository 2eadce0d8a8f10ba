find_package(GTest CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(Python COMPONENTS Interpreter REQUIRED)
include(GoogleTest)

# The tests are not what has to be fast.
add_compile_options(${HUNCH_TEST_OPTIONS})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

hunch_sources(support_sources tests/support)
add_library(hunch_test_support STATIC ${support_sources})
target_link_libraries(hunch_test_support PUBLIC hunch_samples GTest::gtest)
hunch_join(hunch_test_support all ${support_sources})

hunch_sources(core_tests tests/core)
add_executable(core-tests ${core_tests})
target_link_libraries(core-tests PRIVATE hunch_test_support hunch_encodings hunch_review hunch_sweep hwy::hwy)
hunch_join(core-tests all ${core_tests})
gtest_discover_tests(core-tests DISCOVERY_TIMEOUT 60 TEST_FILTER "-Slow*")
gtest_discover_tests(core-tests DISCOVERY_TIMEOUT 60 TEST_FILTER "Slow*" PROPERTIES LABELS slow)

if(HUNCH_TRAIN)
  hunch_sources(reference_tests tests/reference)
  add_executable(reference-tests ${reference_tests})
  target_link_libraries(reference-tests PRIVATE hunch_test_support hunch_cluster hunch_convert
                                                hunch_onnx_peer)
  hunch_join(reference-tests all ${reference_tests})
  gtest_discover_tests(reference-tests DISCOVERY_TIMEOUT 60 TEST_FILTER "-Slow*")
  gtest_discover_tests(reference-tests DISCOVERY_TIMEOUT 60 TEST_FILTER "Slow*" PROPERTIES LABELS slow)

  set_target_properties(hunch-device-check PROPERTIES EXCLUDE_FROM_ALL OFF)
  add_test(NAME device_check COMMAND hunch-device-check arithmetic libtorch)

  hunch_program(hunch-example "${PROJECT_SOURCE_DIR}/examples/extension")
endif()

# Only Clang can link it. In other builds it is there for clang-tidy.
hunch_sources(fuzz_sources tests/fuzz)
add_executable(hunch-fuzz EXCLUDE_FROM_ALL ${fuzz_sources})
target_link_libraries(hunch-fuzz PRIVATE hunch_bot hunch_convert hunch_encodings hunch_service hunch_sweep hunch_uci)
target_link_options(hunch-fuzz PRIVATE -fsanitize=fuzzer)
hunch_join(hunch-fuzz all ${fuzz_sources})

add_executable(library-tests library/library_test.cpp)
set_target_properties(library-tests PROPERTIES CXX_STANDARD 17)
target_link_libraries(library-tests PRIVATE hunch::hunch GTest::gmock GTest::gtest_main)
gtest_discover_tests(library-tests)

# For clang-tidy. cli/test_install.py builds and runs it, against an installed copy.
add_executable(self-play EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/examples/self_play.cpp")
target_link_libraries(self-play PRIVATE hunch::hunch)

# The library as HUNCH_RUNTIME_ONLY links it, from objects that are compiled anyway. So a source that
# needs more fails here, and not first in the WebAssembly build.
if(HUNCH_TRAIN)
  get_property(layers GLOBAL PROPERTY HUNCH_RUNTIME_LAYERS)
  get_property(wanted GLOBAL PROPERTY HUNCH_RUNTIME_SOURCES)
  list(JOIN wanted "|" wanted)
  list(TRANSFORM layers REPLACE "(.+)"
       "$<FILTER:$<TARGET_OBJECTS:hunch_\\1>,INCLUDE,unity_runtime|/generated/|${wanted}>")
  add_library(runtime-only SHARED ${layers})
  set_target_properties(runtime-only PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(runtime-only PRIVATE fmt::fmt hwy::hwy Threads::Threads)
  target_link_options(runtime-only PRIVATE LINKER:--no-undefined LINKER:--gc-sections)
endif()

set_target_properties(hunch-kernel-check PROPERTIES EXCLUDE_FROM_ALL OFF)
add_test(NAME kernel_check COMMAND hunch-kernel-check)

# The programs as users meet them, with python-chess as a second opinion.
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py cli/slow_*.py)
set(programs "HUNCH_BINARY=$<TARGET_FILE:hunch>")
if(HUNCH_TRAIN)
  list(APPEND programs "HUNCH_EXAMPLE_BINARY=$<TARGET_FILE:hunch-example>"
       "HUNCH_LIBRARY=$<TARGET_FILE:hunch_library>" "HUNCH_BUILD=${PROJECT_BINARY_DIR}")
else()
  # These are about LibTorch, long runs, the shipped models' quality, the page or installing.
  list(FILTER scripts EXCLUDE REGEX
       "_(difficulty|distil|extension|fetch|finetune|install|live_labels|manual|model|python|ranks|reproduce|run|sweep|train|web)\\.py$")
  list(APPEND programs HUNCH_TEST_LIGHT=1)
endif()
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME "cli.${name}" COMMAND Python::Interpreter -m pytest -q -rs -p no:cacheprovider "${script}")
  set_tests_properties("cli.${name}" PROPERTIES
    ENVIRONMENT "${programs}"
    SKIP_RETURN_CODE 77
    COST 100)
  if(name MATCHES "^slow_")
    set_tests_properties("cli.${name}" PROPERTIES LABELS slow)
  endif()
endforeach()
