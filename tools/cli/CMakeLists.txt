# Dependencies point one way: main, commands, session, then parser and ranks, and last console.
add_executable(rayface_cli
  commands/cast_command.cpp
  commands/check_command.cpp
  commands/count_command.cpp
  commands/devices_command.cpp
  commands/hints.cpp
  commands/radiosity_command.cpp
  commands/solver.cpp
  commands/sun_command.cpp
  commands/sun_source.cpp
  commands/thermal_command.cpp
  commands/viewfactors_command.cpp
  console/log.cpp
  console/progress_bar.cpp
  console/wording.cpp
  main.cpp
  parser/parser.cpp
  session/common_options.cpp
  session/outputs.cpp
  session/pictures.cpp
  session/session.cpp)
set_target_properties(rayface_cli PROPERTIES
  OUTPUT_NAME rayface RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(rayface_cli PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(rayface_cli PRIVATE RAYFACE_VERSION="${PROJECT_VERSION}")
target_link_libraries(rayface_cli PRIVATE rayface::rayface CLI11::CLI11 spdlog::spdlog TBB::tbb
  Threads::Threads)
set_target_properties(rayface_cli PROPERTIES UNITY_BUILD ${RAYFACE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
add_subdirectory(ranks)

# The work is in the library, and optimising more would double the time to compile.
target_compile_options(rayface_cli PRIVATE -O1)
set_source_files_properties(parser/parser.cpp PROPERTIES COMPILE_OPTIONS -O0)
