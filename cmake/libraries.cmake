# Libraries that have no CMake package. The installed package finds them again by name, so that it
# holds no path of the machine that built it.

function(takt_import_library name path)
  if(NOT TARGET takt::lib_${name})
    add_library(takt::lib_${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(takt::lib_${name} PROPERTIES IMPORTED_LOCATION ${path})
  endif()
endfunction()

# Links one of Takt's libraries to those at these paths, and lists their names in TAKT_LIBRARIES.
function(takt_link_by_name target)
  foreach(path IN LISTS ARGN)
    if(TARGET ${path})
      target_link_libraries(${target} PRIVATE ${path})
      continue()
    endif()
    cmake_path(GET path FILENAME file)
    string(REGEX REPLACE "^lib(.+)\\.(so|a|dylib)(\\.[0-9.]+)?$" "\\1" name ${file})
    takt_import_library(${name} ${path})
    target_link_libraries(${target} PRIVATE takt::lib_${name})
    set_property(TARGET ${target} APPEND PROPERTY TAKT_LIBRARIES ${name})
  endforeach()
endfunction()
