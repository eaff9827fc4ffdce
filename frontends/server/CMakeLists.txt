find_package(SQLite3 3.35 REQUIRED)
find_path(TAKT_SODIUM_INCLUDE_DIR sodium.h REQUIRED)
find_library(TAKT_SODIUM_LIBRARY sodium REQUIRED)
find_path(TAKT_PSL_INCLUDE_DIR libpsl.h REQUIRED)
find_library(TAKT_PSL_LIBRARY psl REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS url)
# These two are loaded on demand, so only their headers are needed here.
find_path(TAKT_PQ_INCLUDE_DIR libpq-fe.h PATH_SUFFIXES postgresql REQUIRED)
find_path(TAKT_JOSE_INCLUDE_DIR jose/jose.h REQUIRED)

foreach(kind IN ITEMS html css js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/play.${kind})
  file(READ page/play.${kind} page_${kind})
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS routes/openapi.json)
file(READ routes/openapi.json openapi_json)
configure_file(page/page.cpp.in page.cpp @ONLY)

takt_frontend(server)
target_sources(takt_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
# Beast takes as long to compile as all the rest, so the two go side by side.
set_source_files_properties(network/network.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(takt_server SYSTEM
  PRIVATE ${SQLite3_INCLUDE_DIRS} ${TAKT_SODIUM_INCLUDE_DIR} ${TAKT_PSL_INCLUDE_DIR}
          ${TAKT_PQ_INCLUDE_DIR} ${TAKT_JOSE_INCLUDE_DIR})
target_link_libraries(takt_server PRIVATE takt_input takt::systems Boost::url spdlog::spdlog Threads::Threads)
takt_link_by_name(takt_server ${SQLite3_LIBRARIES} ${TAKT_SODIUM_LIBRARY} ${TAKT_PSL_LIBRARY})
