# hunch_layer() makes a folder of src/ into the target hunch_NAME. src/CMakeLists.txt has the list.

# Most files start with these headers. A precompiled header serves one level of optimisation.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/empty.cpp" CONTENT "")
foreach(headers IN ITEMS hunch_hot_headers hunch_cold_headers)
  add_library(${headers} OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/generated/empty.cpp")
  target_link_libraries(${headers} PRIVATE hunch_dependencies)
  target_precompile_headers(${headers} PRIVATE <chrono> <deque> <filesystem> <fmt/format.h>
                            <fmt/ranges.h> <mutex> <nlohmann/json.hpp> <thread>)
endforeach()
target_compile_options(hunch_cold_headers PRIVATE ${HUNCH_COLD_OPTIONS})

# Compiles the sources of `target` that follow as one unit. Most of a file's time goes into the same
# templates as its neighbours', so this takes about a third as long.
function(hunch_join target unit)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HUNCH_UNITY} UNITY_BUILD_MODE GROUP)
  if(ARGN)
    set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${unit})
  endif()
endfunction()

# hunch_layer(NAME
#   USES layers...    What it may include, besides what those may.
#   COLD              Its own code is never where the time goes, so it is optimised less.
#   OBJECT            It is linked whole, though nothing calls into it.
#   OWN_HEADERS       Its flags do not go with the precompiled headers.
#   RUNTIME regex     The sources that HUNCH_RUNTIME_ONLY keeps. They need no compiled library.
#   EXCEPT regex      Those among them that it does not keep.
#   APART regex)      Sources that are compiled on their own.
function(hunch_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "COLD;OBJECT;OWN_HEADERS" "RUNTIME;EXCEPT;APART" "USES")
  set(folder "${PROJECT_SOURCE_DIR}/src/${name}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.cpp")
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/posix/")
  else()
    list(FILTER sources EXCLUDE REGEX "/windows/")
  endif()

  set(all "")
  set(runtime_unit "")
  set(host_unit "")
  foreach(source IN LISTS sources)
    set(unit host_unit)
    if(layer_RUNTIME AND source MATCHES "${layer_RUNTIME}"
       AND NOT (layer_EXCEPT AND source MATCHES "${layer_EXCEPT}"))
      set(unit runtime_unit)
      set_property(GLOBAL APPEND PROPERTY HUNCH_RUNTIME_SOURCES "/${name}/${source}")
    elseif(HUNCH_RUNTIME_ONLY)
      continue()
    endif()
    list(APPEND all "${folder}/${source}")
    if(NOT (layer_APART AND source MATCHES "${layer_APART}"))
      list(APPEND ${unit} "${folder}/${source}")
    endif()
  endforeach()

  set(allowed ${name})
  foreach(used IN LISTS layer_USES)
    get_property(inherited GLOBAL PROPERTY HUNCH_MAY_INCLUDE_${used})
    if(NOT inherited)
      message(FATAL_ERROR "the layer '${name}' uses '${used}', which does not come before it")
    endif()
    list(APPEND allowed ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_property(GLOBAL PROPERTY HUNCH_MAY_INCLUDE_${name} ${allowed})
  set_property(GLOBAL APPEND PROPERTY HUNCH_LAYERS ${name})

  set(target hunch_${name})
  list(TRANSFORM layer_USES PREPEND hunch_)
  if(NOT all)
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE ${layer_USES})
    return()
  elseif(layer_OBJECT)
    add_library(${target} OBJECT EXCLUDE_FROM_ALL ${all})
  else()
    add_library(${target} STATIC EXCLUDE_FROM_ALL ${all})
  endif()
  target_link_libraries(${target} PUBLIC hunch_dependencies ${layer_USES})
  if(layer_RUNTIME)
    set_property(GLOBAL APPEND PROPERTY HUNCH_RUNTIME_LAYERS ${name})
  endif()
  hunch_join(${target} runtime ${runtime_unit})
  hunch_join(${target} host ${host_unit})
  set(headers hunch_hot_headers)
  if(layer_COLD)
    target_compile_options(${target} PRIVATE ${HUNCH_COLD_OPTIONS})
    set(headers hunch_cold_headers)
  endif()
  if(NOT layer_OWN_HEADERS AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM ${headers})
  endif()
  add_dependencies(${target} hunch_order)
  if(CMAKE_OPTIMIZE_DEPENDENCIES AND "families" IN_LIST allowed AND NOT name STREQUAL "families")
    # Its objects are among those that this layer names.
    add_dependencies(${target} hunch_families)
  endif()
endfunction()

# Call it after the last layer. No layer compiles while a file includes one that its own does not use.
function(hunch_check_order)
  set(rules "")
  get_property(layers GLOBAL PROPERTY HUNCH_LAYERS)
  foreach(name IN LISTS layers)
    get_property(allowed GLOBAL PROPERTY HUNCH_MAY_INCLUDE_${name})
    string(APPEND rules "set(may_include_${name} ${allowed})\n")
  endforeach()
  set(table "${PROJECT_BINARY_DIR}/generated/layers.cmake")
  file(CONFIGURE OUTPUT "${table}" CONTENT "${rules}")

  set(root "${PROJECT_SOURCE_DIR}/src")
  set(script "${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${root}/*.h" "${root}/*.cpp")
  add_custom_command(
    OUTPUT order.checked
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" "-DLAYERS=${table}" -P "${script}"
    COMMAND "${CMAKE_COMMAND}" -E touch order.checked
    DEPENDS ${files} "${table}" "${script}"
    COMMENT "Checking the order of the layers"
    VERBATIM)
  add_custom_target(hunch_order DEPENDS order.checked)
endfunction()
