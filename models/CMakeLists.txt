file(GLOB model_sources CONFIGURE_DEPENDS */*.cpp)
add_library(takt_models STATIC models.cpp ${model_sources})
takt_own_code(takt_models)
takt_batch(takt_models)
target_include_directories(takt_models PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(takt_models PUBLIC takt::systems)

if(TAKT_BUILD_CLI AND TAKT_BUILD_COMMAND)
  add_executable(takt_command main.cpp)
  takt_own_code(takt_command)
  set_target_properties(takt_command PROPERTIES
    OUTPUT_NAME takt RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(takt_command PRIVATE takt_models takt::cli)
endif()
