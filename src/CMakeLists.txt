# The layers, in order. cmake/layers.cmake explains the arguments.

hunch_layer(util RUNTIME . EXCEPT "(browser|decompress|launch|open_text|process|progress|protobuf)\\.cpp$"
            APART "^toml\\.cpp$")
hunch_layer(encodings USES util COLD)
hunch_layer(net USES util COLD RUNTIME "^(archive|lichess_export)\\.cpp$")
hunch_layer(report USES util COLD)
hunch_layer(chess USES util RUNTIME .)
hunch_layer(engine USES chess RUNTIME "^search_output")
hunch_layer(data USES engine RUNTIME "^records/" EXCEPT "game_export")
hunch_layer(graph USES util RUNTIME .)
hunch_layer(runtime USES graph RUNTIME . APART "^kernels/")
hunch_layer(torch USES graph COLD OWN_HEADERS)
hunch_layer(model USES data graph RUNTIME .)
hunch_layer(families USES model OBJECT RUNTIME .)
hunch_layer(convert USES families COLD)
hunch_layer(predict USES families runtime RUNTIME . EXCEPT "^outside_predictor")
hunch_layer(play USES predict COLD RUNTIME .)
hunch_layer(review USES play report COLD RUNTIME . EXCEPT "^(engine_judge|kept_reviews|render/)")
hunch_layer(practice USES review COLD RUNTIME . EXCEPT "^difficulty_fit")
hunch_layer(eval USES practice report COLD RUNTIME "^speed")
hunch_layer(train USES eval)
hunch_layer(cluster USES torch train COLD OBJECT OWN_HEADERS)
hunch_layer(sweep USES train COLD)
hunch_layer(service USES net practice COLD RUNTIME .)
hunch_layer(api USES encodings service train COLD OBJECT RUNTIME . EXCEPT "^loader")
hunch_layer(uci USES play COLD)
hunch_layer(server USES service COLD APART "^listener\\.cpp$")
hunch_layer(bot USES net play COLD)
hunch_layer(cli USES bot convert encodings server sweep uci COLD APART "^main\\.cpp$")
hunch_check_order()

# The families register themselves, so every program that uses them, however indirectly, has them all.
target_link_libraries(hunch_families INTERFACE "$<TARGET_OBJECTS:hunch_families>")

hunch_embed(hunch_chess embedded_openings "openings/names.tsv")
hunch_embed(hunch_model embedded_presets "presets/*.toml")
hunch_embed(hunch_model embedded_models "models/*.safetensors")
hunch_embed(hunch_practice embedded_difficulty "models/difficulty.json")

# Whatever the build's type, since some intrinsics do not compile without optimisation.
set_source_files_properties(runtime/kernels/kernels.cpp PROPERTIES
  COMPILE_OPTIONS "${HUNCH_KERNEL_OPTIONS}" SKIP_PRECOMPILE_HEADERS ON)
if(HUNCH_THIS_CPU)
  hunch_leave_out_other_kernels(runtime/kernels/kernels.cpp)
endif()
set_source_files_properties(util/toml.cpp PROPERTIES
  COMPILE_OPTIONS "${HUNCH_COLD_OPTIONS}" SKIP_PRECOMPILE_HEADERS ON)

target_compile_definitions(hunch_api PRIVATE HUNCH_BUILDING_LIBRARY)
target_include_directories(hunch_api PRIVATE "${PROJECT_SOURCE_DIR}/include")

if(HUNCH_RUNTIME_ONLY)
  return()
endif()

hunch_embed(hunch_sweep embedded_recipes "recipes/*.toml")

# Without ICU, only UTF-8 is read. It is too large for the library that stands alone.
find_package(ICU COMPONENTS i18n uc)
if(ICU_FOUND)
  target_link_libraries(hunch_encodings PRIVATE ICU::i18n ICU::uc)
  # An ICU from another prefix may need that prefix's newer C++ runtime, which is found at run time.
  target_link_options(hunch_encodings INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--allow-shlib-undefined>)
  target_compile_definitions(hunch_cli PRIVATE HUNCH_HAVE_ICU)
else()
  set_property(TARGET hunch_encodings PROPERTY SOURCES encodings/utf8_only.cpp)
endif()
if(ICU_FOUND AND NOT HUNCH_PORTABLE)
  target_compile_definitions(hunch_api PRIVATE HUNCH_HAVE_ICU)
endif()

if(CURL_FOUND)
  target_link_libraries(hunch_net PRIVATE CURL::libcurl)
  target_compile_definitions(hunch_net PRIVATE HUNCH_HAVE_CURL)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

target_compile_definitions(hunch_cli PRIVATE CLI11_COMPILE)

# The server carries the web page if that has been built into web/dist, which `./run` does and which
# needs Node.js. Without it, it serves the API alone.
hunch_embed(hunch_server embedded_web "web/dist/*.*")
hunch_embed(hunch_server embedded_openapi "src/server/openapi.json")
target_link_libraries(hunch_server PUBLIC $<$<PLATFORM_ID:Windows>:ws2_32>)
