if(NOT TAKT_WITH_TBB)
  message(FATAL_ERROR "The tests need oneTBB: without it, set TAKT_BUILD_CONFORMANCE instead")
endif()
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS json)
find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(TBB REQUIRED)
find_package(spdlog REQUIRED)

add_library(takt_test_support STATIC support/main.cpp support/toys.cpp support/town.cpp)
takt_own_code(takt_test_support)
target_include_directories(takt_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(takt_test_support PUBLIC takt::core Catch2::Catch2 TBB::tbb spdlog::spdlog)
# Tests are long and run briefly, so optimising them costs more than it saves. The programs in
# conformance/ cover optimised code.
target_compile_options(takt_test_support PUBLIC -O0)
if(TAKT_SANITIZE)
  target_compile_definitions(takt_test_support PUBLIC TAKT_SANITIZED)
endif()

# One program for each folder, named after the last part of its path.
function(takt_test_folder folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(REMOVE_ITEM sources ${reference_sources})
  add_executable(test_${name} ${sources})
  takt_own_code(test_${name})
  takt_batch(test_${name})
  target_link_libraries(test_${name} PRIVATE takt_test_support ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900
    ENVIRONMENT "TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/tsan.supp")
endfunction()

file(GLOB reference_sources CONFIGURE_DEPENDS reference/*.cpp)
list(FILTER reference_sources EXCLUDE REGEX "_test\\.cpp$")
add_library(takt_reference STATIC ${reference_sources})
takt_own_code(takt_reference)
takt_batch(takt_reference)
target_link_libraries(takt_reference PUBLIC takt_test_support rapidcheck)

takt_test_folder(reference takt_reference)
takt_test_folder(systems takt_models rapidcheck)
target_include_directories(test_systems PRIVATE ${PROJECT_SOURCE_DIR}/conformance)
foreach(folder IN ITEMS base/numeric base/types state rules transaction tick persistence lockstep)
  takt_test_folder(engine/${folder})
endforeach()
# ThreadSanitizer's own operator new cannot be replaced.
if(NOT TAKT_SANITIZE MATCHES "thread")
  takt_test_folder(memory)
  target_sources(test_memory PRIVATE support/heap.cpp)
  if(TARGET takt_script)
    takt_test_folder(faults takt_reference takt::script)
    target_sources(test_faults PRIVATE support/heap.cpp)
    set_tests_properties(faults PROPERTIES COST 100)
  endif()
endif()
takt_test_folder(engine/game takt_models)
takt_test_folder(frontends/experiment takt::experiment takt_models)
takt_test_folder(frontends/cli takt::cli takt_models Boost::json)
target_compile_definitions(test_cli PRIVATE TAKT_SOURCE="${PROJECT_SOURCE_DIR}")

if(TARGET takt_script)
  file(GLOB scripted_cli_sources CONFIGURE_DEPENDS frontends/cli/with_lua/*.cpp)
  target_sources(test_cli PRIVATE ${scripted_cli_sources})
  takt_test_folder(frontends/lua takt::script takt_models)
  target_compile_definitions(test_lua PRIVATE TAKT_SOURCE="${PROJECT_SOURCE_DIR}"
                             TAKT_LOCALES="${CMAKE_CURRENT_BINARY_DIR}")
  # A locale with another order of strings, and a decimal comma.
  add_custom_command(OUTPUT de_DE/LC_COLLATE COMMAND localedef -i de_DE -f ISO-8859-1 ./de_DE)
  target_sources(test_lua PRIVATE de_DE/LC_COLLATE)
endif()

# Debian's own, since that is where its packages for pandas and Selenium go.
find_program(TAKT_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
if(TARGET takt_server AND TARGET takt_script)
  add_subdirectory(frontends/server)
  add_subdirectory(frontends/explorer)
endif()

if(TARGET takt_link)
  takt_test_folder(frontends/link takt::link)
endif()
if(TARGET takt_c)
  add_test(NAME c_exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/frontends/c/exports_test.sh $<TARGET_FILE:takt_c>
           ${PROJECT_SOURCE_DIR}/include/takt/takt.h)
endif()

if(TARGET takt_python)
  add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider
           ${CMAKE_CURRENT_SOURCE_DIR}/frontends/python)
  set_tests_properties(python PROPERTIES COST 90 TIMEOUT 900
    ENVIRONMENT_MODIFICATION "PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;PATH=path_list_prepend:${PROJECT_BINARY_DIR}")
endif()

if(TARGET takt_script AND NOT TAKT_SANITIZE)
  takt_test_folder(known takt::script takt_models)
  target_compile_definitions(test_known PRIVATE TAKT_SOURCE="${PROJECT_SOURCE_DIR}")
endif()

if(NOT TAKT_SANITIZE)
  add_test(NAME process COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/frontends/cli/process_test.sh $<TARGET_FILE:takt_command>)
  add_test(NAME files_process COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/frontends/cli/files_test.sh $<TARGET_FILE:takt_command>)
  get_target_property(mpiexec takt_experiment TAKT_MPIEXEC)
  add_test(NAME sweep_process COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/frontends/cli/sweep_test.sh
           $<TARGET_FILE:takt_command> $<$<BOOL:${mpiexec}>:${mpiexec}> COMMAND_EXPAND_LISTS)
  add_test(NAME outside_tools COMMAND ${TAKT_TEST_PYTHON} -B
           ${CMAKE_CURRENT_SOURCE_DIR}/frontends/cli/outside_tools_test.py $<TARGET_FILE:takt_command>)
  if(TARGET takt_script)
    add_test(NAME lua_process COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/frontends/lua/process_test.sh $<TARGET_FILE:takt_command>)
    add_test(NAME live COMMAND ${TAKT_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/frontends/lua/live_test.py
             $<TARGET_FILE:takt_command>)
  endif()
  add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers.sh)
  add_test(NAME misuse COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/misuse/check.sh
           ${CMAKE_CXX_COMPILER} ${PROJECT_SOURCE_DIR}/include)
  add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh ${PROJECT_BINARY_DIR}
           -G${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
           -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER})
  set_tests_properties(package PROPERTIES COST 200)
  add_subdirectory(docs)
endif()
# Some tests write files and messages that lie, with the engine's own encoder.
target_include_directories(test_lockstep PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_include_directories(test_persistence PRIVATE ${PROJECT_SOURCE_DIR}/engine)
