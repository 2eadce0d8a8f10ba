# hunch_core: everything that works without LibTorch.

hunch_sources(runtime_sources src/util src/chess src/model src/runtime src/predict src/play)
list(FILTER runtime_sources EXCLUDE REGEX
     "/(browser|decompress|engine_judge|launch|open_text|outside_predictor|process|progress)\\.cpp$|/play/render/")
list(APPEND runtime_sources src/data/game_clocks.cpp src/data/game_record.cpp src/data/label.cpp
     src/eval/speed.cpp src/net/lichess_export.cpp)

if(HUNCH_RUNTIME_ONLY)
  set(core_sources ${runtime_sources})
else()
  hunch_sources(core_sources src/util src/net src/report src/chess src/engine src/data src/model
                src/convert src/runtime src/predict src/play src/eval src/uci src/bot)
  # The part of train/ that makes examples.
  set(feeding_sources config games_copy label_targets loader mirror mixer run_estimate sampler training_data)
  list(TRANSFORM feeding_sources REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/src/train/\\1.cpp")
endif()
if(WIN32)
  list(FILTER core_sources EXCLUDE REGEX "/src/util/posix/")
else()
  list(FILTER core_sources EXCLUDE REGEX "/src/util/windows/")
endif()

add_library(hunch_core STATIC ${core_sources} ${feeding_sources})
hunch_embed(hunch_core embedded_presets "presets/*.toml")
hunch_embed(hunch_core embedded_models "models/*.safetensors")
target_include_directories(hunch_core PUBLIC src)
target_compile_definitions(hunch_core PUBLIC HUNCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(hunch_core PUBLIC hunch_dependencies)
target_precompile_headers(hunch_core PRIVATE <filesystem> <fmt/format.h> <nlohmann/json.hpp>)

if(NOT CMAKE_BUILD_TYPE STREQUAL "Release")
  # The kernels do not compile without optimisation, which some intrinsics need for their constants.
  set_source_files_properties(src/runtime/kernels/kernels.cpp PROPERTIES COMPILE_OPTIONS -O3
                                                                         SKIP_PRECOMPILE_HEADERS ON)
endif()

if(CURL_FOUND)
  target_link_libraries(hunch_core PRIVATE CURL::libcurl)
  set_source_files_properties(src/net/http.cpp PROPERTIES COMPILE_DEFINITIONS HUNCH_HAVE_CURL
                                                          SKIP_PRECOMPILE_HEADERS ON)
endif()
