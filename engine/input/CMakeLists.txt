# Reads JSON, numbers and names into described values, for the command line and the server.
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)
find_path(TAKT_UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(TAKT_UTF8PROC_LIBRARY utf8proc REQUIRED)

file(GLOB input_sources CONFIGURE_DEPENDS *.cpp)
add_library(takt_input STATIC ${input_sources})
takt_own_code(takt_input)
takt_batch(takt_input)
set_target_properties(takt_input PROPERTIES EXPORT_NAME detail_input)
target_include_directories(takt_input PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_include_directories(takt_input SYSTEM PRIVATE ${TAKT_UTF8PROC_INCLUDE_DIR})
target_link_libraries(takt_input PRIVATE takt::core Boost::json)
takt_link_by_name(takt_input ${TAKT_UTF8PROC_LIBRARY})
