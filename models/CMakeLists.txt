add_library(takt_models STATIC bank/bank.cpp)
takt_own_code(takt_models)
target_include_directories(takt_models PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(takt_models PUBLIC takt::core)

add_executable(takt_command main.cpp)
takt_own_code(takt_command)
set_target_properties(takt_command PROPERTIES
  OUTPUT_NAME takt RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(takt_command PRIVATE takt_models takt::cli)
