# Sets `variable` to the sources in some folders of the project.
function(hunch_sources variable)
  list(TRANSFORM ARGN REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/\\1/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# The command-line program, with the folder of an extension if there is one (see docs/adding.md).
function(hunch_program target folder)
  add_executable(${target} "${PROJECT_BINARY_DIR}/generated/empty.cpp")
  target_link_libraries(${target} PRIVATE hunch_cli)
  if(NOT folder)
    return()
  endif()
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(NOT sources)
    message(FATAL_ERROR "there is no .cpp file in the extension's folder ${folder}")
  endif()
  target_sources(${target} PRIVATE ${sources})
endfunction()

# Compiles the files that match `pattern` into `target`, behind the function `function`.
function(hunch_embed target function pattern)
  file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${pattern}")
  list(JOIN files "|" joined)
  set(script "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
  set(output "${PROJECT_BINARY_DIR}/generated/${function}.cpp")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${function}" "-DFILES=${joined}" "-DOUTPUT=${output}"
            -P "${script}"
    DEPENDS ${files} "${script}"
    COMMENT "Embedding ${pattern}"
    VERBATIM)
  set_source_files_properties("${output}" PROPERTIES COMPILE_OPTIONS -w SKIP_PRECOMPILE_HEADERS ON)
  target_sources(${target} PRIVATE "${output}")
endfunction()

# Each x86 target of the kernels takes as long to compile as a layer, so this leaves out those that
# need an instruction which this machine lacks. The program still runs anywhere. The targets differ
# in nothing that the thread sanitizer looks at, so it gets none of AVX-512's.
function(hunch_leave_out_other_kernels source)
  if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    return()
  endif()
  include(CheckCXXSourceRuns)
  set(targets HWY_AVX3 HWY_AVX3_DL HWY_AVX3_ZEN4)
  set(features avx512f avx512vnni avx512bf16)
  set(left_out 0)
  foreach(target feature IN ZIP_LISTS targets features)
    check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"${feature}\"); }"
                          HUNCH_CPU_HAS_${feature})
    if(NOT HUNCH_CPU_HAS_${feature} OR HUNCH_SANITIZE STREQUAL "thread")
      string(APPEND left_out "|${target}")
    endif()
  endforeach()
  set_property(SOURCE "${source}" APPEND PROPERTY COMPILE_DEFINITIONS "HUNCH_LEFT_OUT=${left_out}")
endfunction()
