find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS *.cpp)
add_library(takt_cli STATIC ${cli_sources})
add_library(takt::cli ALIAS takt_cli)
takt_own_code(takt_cli)
takt_batch(takt_cli)
set_target_properties(takt_cli PROPERTIES EXPORT_NAME cli)
target_compile_definitions(takt_cli PRIVATE TAKT_VERSION="${PROJECT_VERSION}")
target_include_directories(takt_cli PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_include_directories(takt_cli SYSTEM PRIVATE $<TARGET_PROPERTY:CLI11::CLI11,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(takt_cli
  PUBLIC takt::core
  PRIVATE takt_input spdlog::spdlog Threads::Threads zstd::libzstd_shared)
target_include_directories(takt_cli SYSTEM PRIVATE ${ZLIB_INCLUDE_DIRS})
takt_link_by_name(takt_cli ${ZLIB_LIBRARIES})

if(TARGET takt_script)
  target_link_libraries(takt_cli PRIVATE takt::script)
  set_source_files_properties(model_shelf.cpp PROPERTIES COMPILE_DEFINITIONS TAKT_WITH_SCRIPTS)
endif()

if(TARGET takt_server)
  target_link_libraries(takt_cli PRIVATE takt::server)
  set_source_files_properties(serve_command.cpp backup_command.cpp
    PROPERTIES COMPILE_DEFINITIONS TAKT_WITH_SERVER)
endif()

if(TAKT_WITH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()
if(TAKT_WITH_MPI AND MPI_CXX_FOUND)
  takt_link_by_name(takt_cli ${MPI_CXX_LIBRARIES})
  target_include_directories(takt_cli SYSTEM PRIVATE ${MPI_CXX_INCLUDE_DIRS})
  set_source_files_properties(spread/ranks.cpp PROPERTIES
    COMPILE_DEFINITIONS "TAKT_WITH_MPI;${MPI_CXX_COMPILE_DEFINITIONS}")
  set_target_properties(takt_cli PROPERTIES TAKT_MPIEXEC ${MPIEXEC_EXECUTABLE})
endif()
