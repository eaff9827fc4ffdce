find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)

takt_frontend(experiment)
takt_pages(takt_experiment BUNDLE report=pages/report/main.ts FILES report_js=report.js report_css=report.css)
target_include_directories(takt_experiment SYSTEM PRIVATE ${ICU_INCLUDE_DIRS} ${ZLIB_INCLUDE_DIRS})
target_link_libraries(takt_experiment
  PUBLIC takt::input
  PRIVATE Boost::json spdlog::spdlog Threads::Threads zstd::libzstd_shared)
takt_link_by_name(takt_experiment ${ICU_LIBRARIES} ${ZLIB_LIBRARIES})

if(TAKT_WITH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()
if(TAKT_WITH_MPI AND MPI_CXX_FOUND)
  takt_link_by_name(takt_experiment ${MPI_CXX_LIBRARIES})
  target_include_directories(takt_experiment SYSTEM PRIVATE ${MPI_CXX_INCLUDE_DIRS})
  set_source_files_properties(ranks/communicator.cpp PROPERTIES
    COMPILE_DEFINITIONS "TAKT_WITH_MPI;${MPI_CXX_COMPILE_DEFINITIONS}")
  set_target_properties(takt_experiment PROPERTIES TAKT_MPIEXEC ${MPIEXEC_EXECUTABLE})
endif()
