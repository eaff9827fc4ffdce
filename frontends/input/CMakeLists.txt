find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)
find_path(TAKT_UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(TAKT_UTF8PROC_LIBRARY utf8proc REQUIRED)

takt_frontend(input)
target_include_directories(takt_input SYSTEM PRIVATE ${TAKT_UTF8PROC_INCLUDE_DIR})
target_link_libraries(takt_input PRIVATE Boost::json)
takt_link_by_name(takt_input ${TAKT_UTF8PROC_LIBRARY})
