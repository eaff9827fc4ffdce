# The build of Lua that throws, so that an error in a script unwinds the engine's frames too.
find_path(TAKT_LUA_INCLUDE_DIR lua.hpp PATH_SUFFIXES lua5.4 REQUIRED)
find_library(TAKT_LUA_LIBRARY lua5.4-c++ REQUIRED)

file(GLOB_RECURSE script_sources CONFIGURE_DEPENDS *.cpp)
add_library(takt_script STATIC ${script_sources})
add_library(takt::script ALIAS takt_script)
takt_own_code(takt_script)
takt_batch(takt_script)
# A row takes several calls into Lua for each field.
target_compile_options(takt_script PRIVATE -fno-plt)
set_target_properties(takt_script PROPERTIES EXPORT_NAME script)
target_include_directories(takt_script PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_include_directories(takt_script SYSTEM PRIVATE ${TAKT_LUA_INCLUDE_DIR})
target_link_libraries(takt_script PUBLIC takt::core)
takt_link_by_name(takt_script ${TAKT_LUA_LIBRARY})
