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
