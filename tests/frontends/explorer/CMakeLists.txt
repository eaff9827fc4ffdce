# Replays of a rule that reads the environment, which the command's own models never do.
add_executable(takt_fickle fickle.cpp)
takt_own_code(takt_fickle)
target_compile_options(takt_fickle PRIVATE -O0)
target_link_libraries(takt_fickle PRIVATE takt::cli)

foreach(part IN ITEMS explorer report)
  add_test(NAME ${part}_page COMMAND ${TAKT_TEST_PYTHON} -B -m unittest ${part}_test)
  set_property(TEST ${part}_page PROPERTY ENVIRONMENT
    TAKT=$<TARGET_FILE:takt_command> TAKT_FICKLE=$<TARGET_FILE:takt_fickle>
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}:${CMAKE_CURRENT_SOURCE_DIR}/../server:${PROJECT_SOURCE_DIR}/tests/support)
  set_tests_properties(${part}_page PROPERTIES TIMEOUT 900 COST 60)
endforeach()
