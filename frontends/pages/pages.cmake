# takt_pages(TARGET BUNDLE {NAME=ENTRY [FLAGS...]}... FILES SYMBOL=FILE...)
#
# Bundles each entry, with Debian's modules or those in NODE_PATH, into NAME.js and NAME.css in the
# build folder. Then compiles each file into the target as a string.
function(takt_pages target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "BUNDLE;FILES")
  find_program(TAKT_ESBUILD esbuild REQUIRED)
  set(pages ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(client ${PROJECT_SOURCE_DIR}/frontends/js)
  file(GLOB sources CONFIGURE_DEPENDS ${pages}/*/* ${pages}/embed.cmake ${client}/src/*.ts routes/*.json)
  set(commands)
  foreach(word IN LISTS given_BUNDLE)
    if(word MATCHES "^([a-z][a-z-]*)=(.*)$")
      list(APPEND commands COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=$ENV{NODE_PATH}:/usr/share/nodejs
           ${TAKT_ESBUILD} ${PROJECT_SOURCE_DIR}/frontends/${CMAKE_MATCH_2} --outfile=${CMAKE_MATCH_1}.js
           --bundle --minify --target=es2020 --log-level=warning --tsconfig=${client}/tsconfig.json
           --jsx=automatic --alias:takt-client=${client}/src/index.ts
           "--define:process.env.NODE_ENV=\"production\"")
    else()
      list(APPEND commands ${word})
    endif()
  endforeach()
  set(output ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
  add_custom_command(OUTPUT ${output} DEPENDS ${sources} VERBATIM ${commands}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} "-DFILES=${given_FILES}" -P ${pages}/embed.cmake)
  set_source_files_properties(${output} PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
  target_sources(${target} PRIVATE ${output})
endfunction()
