find_package(SQLite3 3.35 REQUIRED)
find_path(TAKT_SODIUM_INCLUDE_DIR sodium.h REQUIRED)
find_library(TAKT_SODIUM_LIBRARY sodium REQUIRED)
find_path(TAKT_PSL_INCLUDE_DIR libpsl.h REQUIRED)
find_library(TAKT_PSL_LIBRARY psl REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
# These two are loaded on demand, so only their headers are needed here.
find_path(TAKT_PQ_INCLUDE_DIR libpq-fe.h PATH_SUFFIXES postgresql REQUIRED)
find_path(TAKT_JOSE_INCLUDE_DIR jose/jose.h REQUIRED)

# The page is bundled with Debian's React, or with one in NODE_PATH, and compiled into the library.
find_program(TAKT_ESBUILD esbuild REQUIRED)
set(client ${PROJECT_SOURCE_DIR}/frontends/js/src)
file(GLOB page_sources CONFIGURE_DEPENDS page/*.* page/src/* ${client}/*.ts routes/openapi.json)
set(bundle ${CMAKE_COMMAND} -E env NODE_PATH=$ENV{NODE_PATH}:/usr/share/nodejs ${TAKT_ESBUILD}
           --bundle --minify --target=es2020 --log-level=warning --tsconfig=${client}/../tsconfig.json)
add_custom_command(OUTPUT page.cpp DEPENDS ${page_sources} VERBATIM
  COMMAND ${bundle} ${CMAKE_CURRENT_SOURCE_DIR}/page/src/main.tsx --outfile=play.js --jsx=automatic
          --alias:takt-client=${client}/index.ts "--define:process.env.NODE_ENV=\"production\""
  COMMAND ${bundle} ${client}/index.ts --outfile=takt-client.js --format=esm
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/page -P ${CMAKE_CURRENT_SOURCE_DIR}/page/embed.cmake)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/page.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)

takt_frontend(server)
target_sources(takt_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
# Beast takes as long to compile as all the rest, so the two go side by side.
set_source_files_properties(network/network.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(takt_server SYSTEM
  PRIVATE ${SQLite3_INCLUDE_DIRS} ${TAKT_SODIUM_INCLUDE_DIR} ${TAKT_PSL_INCLUDE_DIR}
          ${TAKT_PQ_INCLUDE_DIR} ${TAKT_JOSE_INCLUDE_DIR})
target_link_libraries(takt_server PRIVATE takt_input takt::systems Boost::url spdlog::spdlog Threads::Threads)
takt_link_by_name(takt_server ${SQLite3_LIBRARIES} ${TAKT_SODIUM_LIBRARY} ${TAKT_PSL_LIBRARY})
