add_executable(rayface_cli
  cast_command.cpp
  check_command.cpp
  check_report.cpp
  command_line.cpp
  common_options.cpp
  count_command.cpp
  devices_command.cpp
  hints.cpp
  log.cpp
  main.cpp
  matrix_summary.cpp
  outputs.cpp
  pictures.cpp
  progress_bar.cpp
  radiosity_command.cpp
  session.cpp
  sun_command.cpp
  sun_source.cpp
  solver_options.cpp
  thermal_command.cpp
  viewfactors_command.cpp
  wording.cpp)
set_target_properties(rayface_cli PROPERTIES
  OUTPUT_NAME rayface RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(rayface_cli PRIVATE RAYFACE_VERSION="${PROJECT_VERSION}")
target_link_libraries(rayface_cli PRIVATE rayface::rayface CLI11::CLI11 spdlog::spdlog Threads::Threads)
add_subdirectory(ranks)

# Parsing takes microseconds, and optimising CLI11 would double the time to compile it.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
