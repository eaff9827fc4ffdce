find_package(Boost 1.81 CONFIG REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(zstd CONFIG REQUIRED)
find_path(TAKT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(TAKT_RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

file(GLOB core_sources CONFIGURE_DEPENDS
     text/*.cpp numeric/*.cpp types/*.cpp state/*.cpp rules/*.cpp transaction/*.cpp schedule/*.cpp
     files/*.cpp format/*.cpp comparison/*.cpp reload/*.cpp simulation/*.cpp replay/*.cpp game/*.cpp
     lockstep/*.cpp)
add_library(takt_core STATIC ${core_sources})
add_library(takt::core ALIAS takt_core)
takt_own_code(takt_core)
takt_batch(takt_core)
set_target_properties(takt_core PROPERTIES EXPORT_NAME core)
target_compile_features(takt_core PUBLIC cxx_std_20)
target_compile_options(takt_core PUBLIC ${takt_determinism_options})
target_include_directories(takt_core
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(takt_core SYSTEM PRIVATE
  ${TAKT_XXHASH_INCLUDE_DIR} ${TAKT_RANDOM123_INCLUDE_DIR})
target_link_libraries(takt_core PUBLIC Boost::headers PRIVATE TBB::tbb zstd::libzstd_shared)
if(TAKT_HEADER_ONLY_SPDLOG)
  find_path(TAKT_SPDLOG_INCLUDE_DIR spdlog/logger.h REQUIRED)
  target_include_directories(takt_core SYSTEM PRIVATE ${TAKT_SPDLOG_INCLUDE_DIR})
  target_compile_definitions(takt_core PRIVATE SPDLOG_FMT_EXTERNAL FMT_HEADER_ONLY)
else()
  find_package(spdlog REQUIRED)
  target_link_libraries(takt_core PRIVATE spdlog::spdlog)
endif()
set_source_files_properties(format/about.cpp PROPERTIES COMPILE_DEFINITIONS TAKT_VERSION="${PROJECT_VERSION}")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  set_source_files_properties(types/digest_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(types/digest.cpp PROPERTIES COMPILE_DEFINITIONS TAKT_AVX2_DIGEST)
endif()

# Optimised, since a call to std::atomic that is not inlined links to another file's checked copy.
if(TAKT_SANITIZE MATCHES "thread")
  set_source_files_properties(schedule/task_pool.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-sanitize=thread;-O2" COMPILE_DEFINITIONS TAKT_THREAD_SANITIZER)
endif()

if(TAKT_BUILD_SCRIPT)
  add_subdirectory(script)
endif()
if(TAKT_BUILD_CLI OR TAKT_BUILD_SERVER)
  add_subdirectory(input)
endif()
if(TAKT_BUILD_SERVER)
  add_subdirectory(server)
endif()
if(TAKT_BUILD_CLI)
  add_subdirectory(cli)
endif()
