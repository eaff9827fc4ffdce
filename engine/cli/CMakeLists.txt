find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)
find_package(spdlog REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_path(TAKT_UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(TAKT_UTF8PROC_LIBRARY utf8proc REQUIRED)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS *.cpp)
add_library(takt_cli STATIC ${cli_sources})
add_library(takt::cli ALIAS takt_cli)
takt_own_code(takt_cli)
set_target_properties(takt_cli PROPERTIES EXPORT_NAME cli)
target_compile_definitions(takt_cli PRIVATE TAKT_VERSION="${PROJECT_VERSION}")
target_include_directories(takt_cli PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_include_directories(takt_cli SYSTEM PRIVATE ${TAKT_UTF8PROC_INCLUDE_DIR}
  $<TARGET_PROPERTY:CLI11::CLI11,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(takt_cli
  PUBLIC takt::core
  PRIVATE Boost::json spdlog::spdlog ${TAKT_UTF8PROC_LIBRARY})
