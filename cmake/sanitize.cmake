# HUNCH_SANITIZE: "address", with undefined behaviour and the fuzzers, or "thread".

set(HUNCH_KERNEL_OPTIONS "")
# Optimising instrumented code takes far longer than these parts of it ever run.
set(HUNCH_COLD_OPTIONS -O0)
set(HUNCH_TEST_OPTIONS -O0)
if(HUNCH_SANITIZE STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link -fno-sanitize-recover=all)
  add_compile_options("-fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitize-ignore.txt"
                      "-fsanitize-coverage-ignorelist=${CMAKE_CURRENT_LIST_DIR}/coverage-ignore.txt")
  # The standard library then checks indices too.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  # The kernels get the checks on addresses alone, which already multiply their unrolled code.
  # Each check is inline, since a call for every vector would take half of the tests' time.
  set(HUNCH_KERNEL_OPTIONS -fno-sanitize=undefined,float-cast-overflow,fuzzer-no-link
      -fno-sanitize-address-use-after-scope -mllvm -asan-instrumentation-with-call-threshold=-1 -g0)
elseif(HUNCH_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
  # It does not see accesses wider than 16 bytes, so it would only slow the kernels down.
  set(HUNCH_KERNEL_OPTIONS -fno-sanitize=thread -g0)
else()
  message(FATAL_ERROR "HUNCH_SANITIZE is 'address' or 'thread', not '${HUNCH_SANITIZE}'")
endif()
add_compile_options(${sanitizers} -fno-omit-frame-pointer -gline-tables-only)
add_compile_definitions(HUNCH_SANITIZED)
add_link_options(${sanitizers})
