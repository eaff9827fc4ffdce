find_package(benchmark REQUIRED)
find_package(EnTT 3.16 REQUIRED)
find_path(TAKT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB benchmark_sources CONFIGURE_DEPENDS *.cpp)
add_executable(takt_benchmarks ${benchmark_sources})
takt_own_code(takt_benchmarks)
target_include_directories(takt_benchmarks SYSTEM PRIVATE ${TAKT_XXHASH_INCLUDE_DIR})
target_link_libraries(takt_benchmarks PRIVATE takt::core EnTT::EnTT benchmark::benchmark)
