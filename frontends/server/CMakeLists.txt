find_package(SQLite3 3.35 REQUIRED)
find_path(TAKT_SODIUM_INCLUDE_DIR sodium.h REQUIRED)
find_library(TAKT_SODIUM_LIBRARY sodium REQUIRED)
find_path(TAKT_PSL_INCLUDE_DIR libpsl.h REQUIRED)
find_library(TAKT_PSL_LIBRARY psl REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
# These two are loaded on demand, so only their headers are needed here.
find_path(TAKT_PQ_INCLUDE_DIR libpq-fe.h PATH_SUFFIXES postgresql REQUIRED)
find_path(TAKT_JOSE_INCLUDE_DIR jose/jose.h REQUIRED)

takt_frontend(server)
takt_pages(takt_server
  BUNDLE play=pages/play/main.tsx takt-client=js/src/index.ts --format=esm
  FILES page_html=${PROJECT_SOURCE_DIR}/frontends/pages/play/play.html page_js=play.js page_css=play.css
        client_js=takt-client.js openapi_json=${CMAKE_CURRENT_SOURCE_DIR}/routes/openapi.json)
# Beast takes as long to compile as all the rest, so the two go side by side.
set_source_files_properties(network/network.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(takt_server SYSTEM
  PRIVATE ${SQLite3_INCLUDE_DIRS} ${TAKT_SODIUM_INCLUDE_DIR} ${TAKT_PSL_INCLUDE_DIR}
          ${TAKT_PQ_INCLUDE_DIR} ${TAKT_JOSE_INCLUDE_DIR})
target_link_libraries(takt_server PRIVATE takt_input takt::link takt::systems Boost::url spdlog::spdlog Threads::Threads)
takt_link_by_name(takt_server ${SQLite3_LIBRARIES} ${TAKT_SODIUM_LIBRARY} ${TAKT_PSL_LIBRARY})
