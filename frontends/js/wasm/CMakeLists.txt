# Leaves the engine as an ES module, with its types and a game that shows it, in TAKT_WASM_FOLDER.

set(TAKT_WASM_FOLDER ${PROJECT_BINARY_DIR}/wasm CACHE PATH "Where the ES module goes")
find_program(TAKT_TSC tsc REQUIRED)
find_program(TAKT_ESBUILD esbuild REQUIRED)
find_program(TAKT_WASM_OPT wasm-opt REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.ts *.json game/*)
set(out ${TAKT_WASM_FOLDER})

# No tick runs this code, so it is made as small as can be.
target_compile_options(takt_input PRIVATE -Oz)
target_compile_options(takt_c_interface PRIVATE -Oz)

add_custom_command(OUTPUT ${out}/takt.wasm DEPENDS takt_c VERBATIM
  COMMAND ${CMAKE_COMMAND} -E make_directory ${out}
  COMMAND ${TAKT_ESBUILD} $<TARGET_FILE:takt_c> --minify --log-level=warning --outfile=${out}/takt.js
  COMMAND ${TAKT_WASM_OPT} -O2 --strip-debug --enable-exception-handling --enable-bulk-memory --enable-simd
          --enable-nontrapping-float-to-int $<TARGET_FILE_DIR:takt_c>/takt.wasm -o ${out}/takt.wasm)
add_custom_command(OUTPUT ${out}/index.js DEPENDS ${sources} VERBATIM
  COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=/usr/share/nodejs ${TAKT_TSC} -p ${CMAKE_CURRENT_SOURCE_DIR} --outDir ${out}
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/package.json ${CMAKE_CURRENT_SOURCE_DIR}/game/index.html
          ${CMAKE_CURRENT_SOURCE_DIR}/game/game.css ${out})
add_custom_target(takt_wasm ALL DEPENDS ${out}/takt.wasm ${out}/index.js)
