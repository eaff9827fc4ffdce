include(CMakePackageConfigHelpers)

set(takt_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/takt)

install(TARGETS takt_core EXPORT takt-targets)
install(TARGETS takt_systems EXPORT takt-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(TARGET takt_script)
  install(TARGETS takt_script EXPORT takt-targets)
  install(FILES engine/script/stubs/takt.lua DESTINATION ${CMAKE_INSTALL_DATADIR}/takt)
endif()
foreach(target IN ITEMS takt_input takt_server takt_cli)
  if(TARGET ${target})
    install(TARGETS ${target} EXPORT takt-targets)
  endif()
endforeach()
if(TARGET takt_command)
  install(TARGETS takt_command)
endif()
install(DIRECTORY include/takt systems/include/takt DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT takt-targets NAMESPACE takt:: DESTINATION ${takt_package_dir})

configure_package_config_file(cmake/takt-config.cmake.in takt-config.cmake
                              INSTALL_DESTINATION ${takt_package_dir})
write_basic_package_version_file(takt-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/takt-config.cmake ${PROJECT_BINARY_DIR}/takt-config-version.cmake
        DESTINATION ${takt_package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME takt-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  include(CPack)
endif()
