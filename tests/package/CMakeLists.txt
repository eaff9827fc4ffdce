# A user's project, which gets Takt in one of the three ways.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

if(WAY STREQUAL "find_package")
  find_package(takt 0.1 REQUIRED)
elseif(WAY STREQUAL "add_subdirectory")
  add_subdirectory(${TAKT_SOURCE} takt)
else()
  include(FetchContent)
  FetchContent_Declare(takt GIT_REPOSITORY ${TAKT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(takt)
endif()

add_executable(first ${TAKT_SOURCE}/conformance/first.cpp)
target_link_libraries(first PRIVATE takt::core)

add_executable(own_command own_command.cpp)
target_link_libraries(own_command PRIVATE takt::cli takt::systems)
