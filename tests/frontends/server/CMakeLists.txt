add_executable(takt_releases releases.cpp)
takt_own_code(takt_releases)
target_compile_options(takt_releases PRIVATE -O0)
target_link_libraries(takt_releases PRIVATE takt::cli)

set(parts routes http values limits durability backup change)
if(NOT TAKT_SANITIZE)
  # A sanitizer has its own operator new, and needs more address space than these tests allow.
  add_executable(takt_starved starved.cpp)
  takt_own_code(takt_starved)
  target_link_libraries(takt_starved PRIVATE takt_models takt::cli)
  list(APPEND parts page exhaustion)
endif()
foreach(part IN LISTS parts)
  add_test(NAME server_${part} COMMAND ${TAKT_TEST_PYTHON} -B -m unittest ${part}_test)
  set_property(TEST server_${part} PROPERTY ENVIRONMENT
    TAKT=$<TARGET_FILE:takt_command> TAKT_RELEASES=$<TARGET_FILE:takt_releases>
    TAKT_STARVED=${CMAKE_CURRENT_BINARY_DIR}/takt_starved
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/tests/support
    TSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/support/tsan.supp)
  set_tests_properties(server_${part} PROPERTIES TIMEOUT 900)
endforeach()
