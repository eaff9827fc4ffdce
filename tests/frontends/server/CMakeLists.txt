add_executable(takt_releases releases.cpp)
takt_own_code(takt_releases)
target_compile_options(takt_releases PRIVATE -O0)
target_link_libraries(takt_releases PRIVATE takt::cli)

set(on_both_stores routes values durability change lobby access ending patches formats display)
set(parts ${on_both_stores} http origins limits backup login relay)
list(TRANSFORM on_both_stores APPEND _on_postgres)
list(APPEND parts ${on_both_stores} cluster_on_postgres)
if(NOT TAKT_SANITIZE)
  # A sanitizer has its own operator new, and needs more address space than these tests allow.
  add_executable(takt_starved starved.cpp)
  takt_own_code(takt_starved)
  target_link_libraries(takt_starved PRIVATE takt_models takt::cli)
  list(APPEND parts page mishaps exhaustion)
endif()
if(TARGET takt_js)
  list(APPEND parts tutorial)
  add_test(NAME js_client COMMAND node ${PROJECT_SOURCE_DIR}/tests/frontends/js/client_test.mjs)
  set_tests_properties(js_client PROPERTIES TIMEOUT 600 ENVIRONMENT
    "TAKT=$<TARGET_FILE:takt_command>;TAKT_CLIENT=${PROJECT_BINARY_DIR}/js/dist/index.js;NODE_PATH=/usr/share/nodejs")
endif()
foreach(part IN LISTS parts)
  string(REGEX MATCH "^([a-z]+)(_on_(.*))?" whole ${part})
  add_test(NAME server_${part} COMMAND ${TAKT_TEST_PYTHON} -B -m unittest ${CMAKE_MATCH_1}_test)
  set_property(TEST server_${part} PROPERTY ENVIRONMENT
    TAKT=$<TARGET_FILE:takt_command> TAKT_RELEASES=$<TARGET_FILE:takt_releases>
    TAKT_PEER=${PROJECT_BINARY_DIR}/conformance/conformance_peer TAKT_STORE=${CMAKE_MATCH_3} TAKT_STARVED=${CMAKE_CURRENT_BINARY_DIR}/takt_starved
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/tests/support
    TSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/support/tsan.supp)
  set_tests_properties(server_${part} PROPERTIES TIMEOUT 900)
endforeach()
