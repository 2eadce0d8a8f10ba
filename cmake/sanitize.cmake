# HUNCH_SANITIZE: "address", with undefined behaviour and the fuzzers, or "thread".

if(HUNCH_SANITIZE STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link -fno-sanitize-recover=all)
  add_compile_options("-fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitize-ignore.txt"
                      "-fsanitize-coverage-ignorelist=${CMAKE_CURRENT_LIST_DIR}/coverage-ignore.txt")
  # The standard library then checks indices too.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  # The kernels get the checks on addresses alone, which already multiply their unrolled code.
  set(kernel_options -fno-sanitize=undefined,float-cast-overflow,fuzzer-no-link
      -fno-sanitize-address-use-after-scope -fsanitize-address-outline-instrumentation -g0)
  set_source_files_properties(src/runtime/kernels/kernels.cpp PROPERTIES
                              COMPILE_OPTIONS "${kernel_options}" SKIP_PRECOMPILE_HEADERS ON)
elseif(HUNCH_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
else()
  message(FATAL_ERROR "HUNCH_SANITIZE is 'address' or 'thread', not '${HUNCH_SANITIZE}'")
endif()
add_compile_options(${sanitizers} -fno-omit-frame-pointer -gline-tables-only)
add_compile_definitions(HUNCH_SANITIZED)
add_link_options(${sanitizers})

# Most of a file's time goes into instantiating and instrumenting the same templates as its
# neighbours', so a folder is compiled as one unit, in under half the time. Two of its files may then
# not have a private name in common, unless one is listed here.
function(hunch_join_sources)
  set(apart "/generated/|/(cli11|gpt_encoders|plot)\\.cpp$|/eval/(labels|moves|puzzles|result|strength|time)\\.cpp$")
  foreach(target IN ITEMS hunch_core hunch_library hunch_server hunch_cli hunch_test_support core-tests)
    if(NOT TARGET ${target})
      continue()
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources EXCLUDE REGEX "${apart}")
    foreach(source IN LISTS sources)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME folder)
      set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP "${folder}")
    endforeach()
  endforeach()
endfunction()
cmake_language(DEFER CALL hunch_join_sources)
