add_executable(takt_releases releases.cpp)
takt_own_code(takt_releases)
target_compile_options(takt_releases PRIVATE -O0)
target_link_libraries(takt_releases PRIVATE takt::cli)

set(parts routes limits durability change)
if(NOT TAKT_SANITIZE)
  list(APPEND parts page)
endif()
foreach(part IN LISTS parts)
  add_test(NAME server_${part} COMMAND ${TAKT_TEST_PYTHON} -B -m unittest ${part}_test)
  set_property(TEST server_${part} PROPERTY ENVIRONMENT
    TAKT=$<TARGET_FILE:takt_command> TAKT_RELEASES=$<TARGET_FILE:takt_releases>
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/tests/support
    TSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/support/tsan.supp)
  set_tests_properties(server_${part} PROPERTIES TIMEOUT 900)
endforeach()
