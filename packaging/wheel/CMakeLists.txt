# The wheel of a release. bundle.py gives it the archive's files, in STAGE, so that nothing is
# compiled again.
cmake_minimum_required(VERSION 3.25)
project(hunch_wheel LANGUAGES NONE)

install(PROGRAMS "${STAGE}/bin/hunch" DESTINATION "${SKBUILD_SCRIPTS_DIR}")
# As in the archive, the program finds these at ../lib/hunch.
install(DIRECTORY "${STAGE}/lib/hunch" DESTINATION "${SKBUILD_DATA_DIR}/lib")
file(REAL_PATH "${STAGE}/lib/${LIBRARY}" library)
install(FILES "${library}" DESTINATION hunch RENAME "${LIBRARY}")
install(FILES "${STAGE}/share/doc/hunch/NOTICES" "${STAGE}/share/doc/hunch/NOTICES-web"
        DESTINATION "${SKBUILD_METADATA_DIR}/licenses")
