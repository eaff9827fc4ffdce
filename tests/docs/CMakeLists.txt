# Builds and runs the samples in the README and the manual.
#
# A ```cpp block is a whole program. One with a main(argc, argv) is a command named after its page;
# any other is run, and must print the ```text block after it. In a ```console block, each line
# that starts with "$ " is run, and together they must print the other lines.

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})

# Takes the next block of a language out of the variable `text`. Gives "" when none is left.
macro(takt_take_block text language block)
  set(${block} "")
  string(FIND "${${text}}" "```${language}\n" start)
  if(start GREATER_EQUAL 0)
    string(LENGTH "```${language}\n" fence)
    math(EXPR start "${start} + ${fence}")
    string(SUBSTRING "${${text}}" ${start} -1 ${text})
    string(FIND "${${text}}" "```" length)
    string(SUBSTRING "${${text}}" 0 ${length} ${block})
  endif()
endmacro()

# Leaves an unchanged file alone, so that it is not compiled again.
function(takt_write path content)
  file(WRITE ${path}.new "${content}")
  file(COPY_FILE ${path}.new ${path} ONLY_IF_DIFFERENT)
endfunction()

foreach(page IN LISTS pages)
  cmake_path(GET page STEM stem)
  file(READ ${page} whole)

  set(rest "${whole}")
  set(number 0)
  takt_take_block(rest cpp code)
  while(NOT code STREQUAL "" AND (TARGET takt_link OR NOT code MATCHES "takt::Link"))
    math(EXPR number "${number} + 1")
    set(name sample_${stem}_${number})
    takt_write(${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp "${code}")
    add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    takt_own_code(${name})
    target_compile_options(${name} PRIVATE -O0)
    target_link_libraries(${name} PRIVATE takt::cli takt::systems $<TARGET_NAME_IF_EXISTS:takt::link>)
    if(code MATCHES "main\\(int argc")
      set_target_properties(${name} PROPERTIES OUTPUT_NAME ${stem})
    else()
      takt_take_block(rest text output)
      takt_write(${CMAKE_CURRENT_BINARY_DIR}/${name}.expected "${output}")
      takt_output_test(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.expected)
    endif()
    takt_take_block(rest cpp code)
  endwhile()

  if((whole MATCHES "\n[$] [^\n]*[.]lua" AND NOT TARGET takt_script) OR
     (whole MATCHES "\n[$] takt serve" AND NOT TARGET takt_server))
    continue()
  endif()
  if(whole MATCHES "```console\n")
    add_test(NAME console_${stem} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/console.sh ${page}
             ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}:${CMAKE_CURRENT_BINARY_DIR})
    set_tests_properties(console_${stem} PROPERTIES TIMEOUT 300)
  endif()
endforeach()
