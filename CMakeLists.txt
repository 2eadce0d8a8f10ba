cmake_minimum_required(VERSION 3.25)
project(hunch VERSION 0.1.0 LANGUAGES CXX)

option(HUNCH_TRAIN "Build hunch-train, for GPUs and MPI, which needs LibTorch" OFF)
option(HUNCH_TESTS "Build the tests and, with HUNCH_TRAIN, the benchmarks" OFF)
option(HUNCH_CUDA "Let hunch-train use GPUs, which needs a CUDA LibTorch and NCCL" OFF)
option(HUNCH_PORTABLE "Link statically where possible, for packages and other systems" OFF)
option(HUNCH_RUNTIME_ONLY "Build only what predicts and plays, which needs no compiled library" ${EMSCRIPTEN})
option(HUNCH_UNITY "Compile each layer as one unit, which is quicker for all but a small change" ON)
option(HUNCH_THIS_CPU "Leave out the kernels that this machine cannot run" OFF)
set(HUNCH_PYTHON "" CACHE FILEPATH "A Python whose PyTorch stands for LibTorch, with CUDA if it has that")
set(HUNCH_SANITIZE "" CACHE STRING "address or thread; both need Clang")
set(HUNCH_HEADERS "" CACHE PATH "Where the header-only libraries are, when cross-compiling")
set(HUNCH_EXTENSION "" CACHE PATH "The folder of a family that is not in src/families")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(NOT CMAKE_GENERATOR MATCHES "Ninja")
  # Make would otherwise compile one layer at a time.
  set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
endif()
if(NOT EMSCRIPTEN)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  # Also inside another project: without optimisation the kernels are a hundred times slower.
  add_compile_options(-O3)
  add_compile_definitions(NDEBUG)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "Hunch needs GCC 12 or later, and this is ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Install one, and name it as in CXX=g++-12.")
endif()
if(SKBUILD)
  include(cmake/pip.cmake)
endif()
include(cmake/targets.cmake)
include(cmake/dependencies.cmake)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
# Nothing reads errno after a square root, and without it such loops are vectorised.
add_compile_options(-fno-math-errno)
if(EMSCRIPTEN)
  # The last is for std::jthread, which is named but never started here.
  add_compile_options(-msimd128 -fwasm-exceptions -fexperimental-library)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # The one instruction assumed beyond the baseline. SIMD is chosen at run time.
  add_compile_options(-mpopcnt)
endif()

if(APPLE AND DEFINED ENV{CONDA_PREFIX})
  # The program runs on that environment's libc++, which is newer than the system's.
  add_compile_definitions(_LIBCPP_DISABLE_AVAILABILITY)
endif()

if(MINGW)
  # GCC does not align this system's stack for the vectors that it spills there.
  add_compile_options(-Wa,-muse-unaligned-vector-move)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
endif()

set(HUNCH_COLD_OPTIONS -O1)
set(HUNCH_KERNEL_OPTIONS -O3)
set(HUNCH_TEST_OPTIONS -O1)
if(HUNCH_SANITIZE)
  include(cmake/sanitize.cmake)
endif()

include(cmake/layers.cmake)
add_subdirectory(src)
include(cmake/library.cmake)

# It needs no test framework, so it can be built for any CPU.
add_executable(hunch-kernel-check EXCLUDE_FROM_ALL tests/kernel_check.cpp)
target_link_libraries(hunch-kernel-check PRIVATE hunch_eval)

if(HUNCH_RUNTIME_ONLY OR NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

hunch_program(hunch "${HUNCH_EXTENSION}")
if(WIN32)
  enable_language(RC)
  target_sources(hunch PRIVATE src/util/os/windows/hunch.rc)
endif()

hunch_sources(sample_sources tests/samples)
add_library(hunch_samples STATIC EXCLUDE_FROM_ALL ${sample_sources})
target_include_directories(hunch_samples PUBLIC tests)
target_compile_options(hunch_samples PRIVATE ${HUNCH_TEST_OPTIONS})
target_link_libraries(hunch_samples PUBLIC hunch_train)
add_dependencies(hunch_samples hunch_families)
hunch_join(hunch_samples all ${sample_sources})

if(HUNCH_TRAIN)
  include(cmake/cluster.cmake)
  hunch_program(hunch-train "${HUNCH_EXTENSION}")
  target_link_libraries(hunch-train PRIVATE hunch_cluster)

  hunch_sources(device_sources tests/device)
  add_executable(hunch-device-check EXCLUDE_FROM_ALL ${device_sources})
  target_compile_options(hunch-device-check PRIVATE -O0)
  target_link_libraries(hunch-device-check PRIVATE hunch_cluster hunch_samples)
  hunch_join(hunch-device-check all ${device_sources})
endif()

include(cmake/install.cmake)

if(HUNCH_TESTS AND HUNCH_TRAIN)
  find_package(onnxruntime CONFIG REQUIRED)
  add_library(hunch_onnx_peer STATIC bench/onnx_executor.cpp)
  target_include_directories(hunch_onnx_peer PUBLIC bench)
  # The package names a folder above the one that holds the headers.
  find_path(ONNXRUNTIME_INCLUDE_DIR onnxruntime_cxx_api.h REQUIRED
            PATH_SUFFIXES onnxruntime onnxruntime/core/session)
  target_include_directories(hunch_onnx_peer SYSTEM PRIVATE ${ONNXRUNTIME_INCLUDE_DIR})
  target_link_libraries(hunch_onnx_peer PUBLIC hunch_graph PRIVATE onnxruntime::onnxruntime)

  hunch_sources(bench_sources bench)
  list(FILTER bench_sources EXCLUDE REGEX "/onnx_executor\\.cpp$")
  add_executable(hunch-bench ${bench_sources})
  target_compile_options(hunch-bench PRIVATE -O1)
  target_link_libraries(hunch-bench PRIVATE hunch_cluster hunch_convert hunch_onnx_peer)
  hunch_join(hunch-bench all ${bench_sources})
endif()

if(HUNCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
