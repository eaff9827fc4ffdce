find_package(benchmark REQUIRED)
find_package(spdlog REQUIRED)
find_package(EnTT 3.16 REQUIRED)
find_path(TAKT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB benchmark_sources CONFIGURE_DEPENDS *.cpp)
add_executable(takt_benchmarks ${benchmark_sources})
takt_own_code(takt_benchmarks)
target_include_directories(takt_benchmarks SYSTEM PRIVATE ${TAKT_XXHASH_INCLUDE_DIR} ${TAKT_LUA_INCLUDE_DIR})
target_compile_definitions(takt_benchmarks PRIVATE TAKT_BENCHMARKS="${CMAKE_CURRENT_SOURCE_DIR}"
  TAKT_COMMAND="$<TARGET_FILE:takt_command>")
add_dependencies(takt_benchmarks takt_command takt_python)
get_target_property(entt_headers EnTT::EnTT INTERFACE_INCLUDE_DIRECTORIES)
list(GET entt_headers 0 entt_headers)
set_source_files_properties(compiling.cpp PROPERTIES COMPILE_DEFINITIONS
  "TAKT_SOURCE=\"${PROJECT_SOURCE_DIR}\";TAKT_COMPILE=\"${CMAKE_CXX_COMPILER} -c -std=c++20 -I '${PROJECT_SOURCE_DIR}/include' -I '${entt_headers}'\"")
target_link_libraries(takt_benchmarks PRIVATE takt::cli takt::script ${TAKT_LUA_LIBRARY} takt_models spdlog::spdlog EnTT::EnTT benchmark::benchmark)

find_package(SQLite3 REQUIRED)
add_executable(takt_load server/clients.cpp server/load.cpp)
takt_own_code(takt_load)
target_compile_features(takt_load PRIVATE cxx_std_20)
target_link_libraries(takt_load PRIVATE SQLite::SQLite3)
add_dependencies(takt_load takt_command)
