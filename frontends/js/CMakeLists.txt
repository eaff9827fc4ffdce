# Leaves the npm package, ready to install or pack, in js/ of the build folder.

find_program(TAKT_TSC tsc REQUIRED)
file(GLOB client_sources CONFIGURE_DEPENDS src/*.ts)
set(package ${PROJECT_BINARY_DIR}/js)

# What is built needs no compiler, so its package.json has no scripts and no dependencies.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package.json)
file(READ package.json manifest)
string(JSON manifest REMOVE "${manifest}" scripts)
string(JSON manifest REMOVE "${manifest}" devDependencies)
file(WRITE ${package}/package.json "${manifest}\n")

add_custom_command(OUTPUT ${package}/dist/index.js DEPENDS ${client_sources} tsconfig.json
  COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=/usr/share/nodejs
          ${TAKT_TSC} -p ${CMAKE_CURRENT_SOURCE_DIR} --outDir ${package}/dist)
add_custom_target(takt_js ALL DEPENDS ${package}/dist/index.js)
install(DIRECTORY ${package} DESTINATION ${CMAKE_INSTALL_DATADIR}/takt)
