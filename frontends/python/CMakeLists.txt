# Builds the package in python/takt of the build folder, and installs it as a wheel's contents.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
find_package(spdlog REQUIRED)

set(package_folder ${PROJECT_BINARY_DIR}/python/takt)
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
Python_add_library(takt_python MODULE WITH_SOABI ${sources})
takt_own_code(takt_python)
takt_batch(takt_python)
set_target_properties(takt_python PROPERTIES OUTPUT_NAME _takt LIBRARY_OUTPUT_DIRECTORY ${package_folder}
                      CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_definitions(takt_python PRIVATE TAKT_VERSION="${PROJECT_VERSION}")
target_include_directories(takt_python PRIVATE ${PROJECT_SOURCE_DIR}/frontends)
target_link_libraries(takt_python PRIVATE pybind11::headers takt_models takt::experiment takt::script spdlog::spdlog)
if(TARGET takt_server)
  target_link_libraries(takt_python PRIVATE takt::server takt::explorer)
  target_compile_definitions(takt_python PRIVATE TAKT_WITH_SERVER)
endif()
# Calls into the engine then need no indirection.
target_link_options(takt_python PRIVATE LINKER:--exclude-libs,ALL)

# Links, so that an edited module needs no build.
file(GLOB modules CONFIGURE_DEPENDS takt/*.py takt/*.pyi takt/py.typed)
file(MAKE_DIRECTORY ${package_folder})
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package_folder}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  set_target_properties(takt_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS takt_python DESTINATION takt)
  install(FILES ${modules} DESTINATION takt)
  install(TARGETS takt_command DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
