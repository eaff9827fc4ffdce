find_package(CLI11 2.1 REQUIRED)

takt_frontend(cli)
target_compile_definitions(takt_cli PRIVATE TAKT_VERSION="${PROJECT_VERSION}")
target_include_directories(takt_cli SYSTEM PRIVATE $<TARGET_PROPERTY:CLI11::CLI11,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(takt_cli PUBLIC takt::experiment PRIVATE spdlog::spdlog Threads::Threads)

if(TARGET takt_script)
  target_link_libraries(takt_cli PRIVATE takt::script)
  set_source_files_properties(model_finder.cpp PROPERTIES COMPILE_DEFINITIONS TAKT_WITH_SCRIPTS)
endif()

if(TARGET takt_server)
  target_link_libraries(takt_cli PRIVATE takt::server takt::explorer)
  set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS TAKT_WITH_SERVER)
else()
  set_source_files_properties(server_commands.cpp explore_command.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
