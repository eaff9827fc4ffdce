file(GLOB systems_sources CONFIGURE_DEPENDS *.cpp */*.cpp)
add_library(takt_systems STATIC ${systems_sources})
add_library(takt::systems ALIAS takt_systems)
takt_own_code(takt_systems)
takt_batch(takt_systems)
set_target_properties(takt_systems PROPERTIES EXPORT_NAME systems)
target_include_directories(takt_systems
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(takt_systems PUBLIC takt::core)
