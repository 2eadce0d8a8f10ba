# What `cmake --install` copies. packaging/bundle.py adds the libraries that it needs.

include(CMakePackageConfigHelpers)

set(installed hunch hunch_library)
if(HUNCH_TRAIN)
  list(APPEND installed hunch-train)
endif()
set_target_properties(${installed} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
list(REMOVE_ITEM installed hunch_library)

if(SKBUILD)
  # A wheel can hold no links, so the library has one name.
  set_property(TARGET hunch_library PROPERTY SOVERSION)
  install(TARGETS hunch_library LIBRARY DESTINATION hunch RUNTIME DESTINATION hunch)
  install(TARGETS ${installed} RUNTIME DESTINATION "${SKBUILD_SCRIPTS_DIR}")
  return()
endif()

install(TARGETS ${installed} RUNTIME DESTINATION bin)
install(TARGETS hunch_library EXPORT hunch RUNTIME DESTINATION bin LIBRARY DESTINATION lib
        ARCHIVE DESTINATION lib)
install(DIRECTORY include/hunch DESTINATION include)
install(EXPORT hunch FILE hunch-config.cmake NAMESPACE hunch:: DESTINATION lib/cmake/hunch)

# Nothing is ever taken out of the interface, so every later version will do.
write_basic_package_version_file(hunch-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/hunch-config-version.cmake" DESTINATION lib/cmake/hunch)

install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/hunch)
install(DIRECTORY docs models DESTINATION share/doc/hunch PATTERN *.safetensors EXCLUDE)

if(NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
  set(scripts "${PROJECT_BINARY_DIR}/completions")
  add_custom_command(TARGET hunch POST_BUILD VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${scripts}"
    COMMAND hunch completions bash > "${scripts}/hunch"
    COMMAND hunch completions zsh > "${scripts}/_hunch"
    COMMAND hunch completions fish > "${scripts}/hunch.fish")
  install(FILES "${scripts}/hunch" DESTINATION share/bash-completion/completions)
  install(FILES "${scripts}/_hunch" DESTINATION share/zsh/site-functions)
  install(FILES "${scripts}/hunch.fish" DESTINATION share/fish/vendor_completions.d)
endif()
