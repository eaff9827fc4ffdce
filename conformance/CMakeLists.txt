# Each program must print its .expected file on every compiler, optimisation level and CPU.
file(GLOB programs CONFIGURE_DEPENDS *.cpp)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM stem)
  add_executable(conformance_${stem} ${program})
  takt_own_code(conformance_${stem})
  target_link_libraries(conformance_${stem} PRIVATE takt::core)
  takt_output_test(conformance_${stem} ${CMAKE_CURRENT_SOURCE_DIR}/${stem}.expected)
endforeach()
