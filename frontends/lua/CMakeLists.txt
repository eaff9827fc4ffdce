# The build of Lua that throws, so that an error in a script unwinds the engine's frames too.
find_path(TAKT_LUA_INCLUDE_DIR lua.hpp PATH_SUFFIXES lua5.4 REQUIRED)
find_library(TAKT_LUA_LIBRARY lua5.4-c++ REQUIRED)

find_package(spdlog REQUIRED)

takt_frontend(script)
target_link_libraries(takt_script PRIVATE spdlog::spdlog)
# A row takes several calls into Lua for each field.
target_compile_options(takt_script PRIVATE -fno-plt)
target_include_directories(takt_script SYSTEM PRIVATE ${TAKT_LUA_INCLUDE_DIR})
takt_link_by_name(takt_script ${TAKT_LUA_LIBRARY})
