# takt_add_c_library(NAME SOURCES...)
#
# Builds a shared library that exports <takt/takt.h> and nothing else. One of the sources defines
# takt::c_models. With Emscripten, it builds a module that exports the same.
function(takt_add_c_library name)
  if(EMSCRIPTEN)
    add_executable(${name} ${ARGN})
    set_target_properties(${name} PROPERTIES SUFFIX .mjs)
    target_link_options(${name} PRIVATE --no-entry -sMODULARIZE -sEXPORT_ES6 -sALLOW_TABLE_GROWTH
      -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=HEAPU8,addFunction,removeFunction)
  else()
    add_library(${name} SHARED ${ARGN})
  endif()
  target_link_libraries(${name} PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,takt::c_interface>)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/${name}.exports)
    file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: takt_*; local: *; };\n")
    target_link_options(${name} PRIVATE LINKER:--version-script=${exports})
    # Clang leaves a sanitizer's functions to the program that loads the library.
    if(NOT TAKT_SANITIZE)
      target_link_options(${name} PRIVATE LINKER:--no-undefined)
    endif()
  endif()
endfunction()
