# A user's project, which gets Takt in one of the three ways.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

if(WAY STREQUAL "find_package")
  find_package(takt 0.1 REQUIRED COMPONENTS core systems cli ${MORE_COMPONENTS})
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

# The library keeps all of Takt's symbols to itself, as a Windows DLL or a Python module does.
add_library(hidden SHARED hidden_library.cpp)
target_link_libraries(hidden PRIVATE takt::systems)
target_link_options(hidden PRIVATE LINKER:--exclude-libs,ALL)
add_executable(hidden_user hidden_user.cpp)
target_link_libraries(hidden_user PRIVATE hidden takt::systems)
set_target_properties(hidden hidden_user PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
