target_sources(rayface_cli PRIVATE
  communicator.cpp launcher.cpp local_rank.cpp ranks.cpp ray_table.cpp)
target_link_libraries(rayface_cli PRIVATE cereal::cereal ${CMAKE_DL_LIBS})

option(RAYFACE_MPI "Let mpirun share a job among ranks, if there is an MPI library" ON)
if(RAYFACE_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()

if(RAYFACE_MPI AND MPI_CXX_FOUND)
  # The command loads libmpi and then this plug-in, and only under a launcher. Neither is linked to
  # libmpi, so no package depends on it or carries a copy.
  add_library(rayface_mpi MODULE mpi_transport.cpp)
  set_target_properties(rayface_mpi PROPERTIES
    OUTPUT_NAME rayface-mpi LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_include_directories(rayface_mpi SYSTEM PRIVATE ${MPI_CXX_INCLUDE_DIRS})
  target_compile_definitions(rayface_mpi PRIVATE ${MPI_CXX_COMPILE_DEFINITIONS})
  add_dependencies(rayface_cli rayface_mpi)

  pkg_check_modules(pmix QUIET pmix)
  target_include_directories(rayface_cli SYSTEM PRIVATE ${pmix_INCLUDE_DIRS} ${MPI_CXX_INCLUDE_DIRS})

  list(FILTER MPI_CXX_LIBRARIES INCLUDE REGEX "/libmpi[^/]*$")
  list(GET MPI_CXX_LIBRARIES -1 mpi_library)
  file(REAL_PATH ${mpi_library} mpi_library)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" mpi_library ${mpi_library})
endif()

include(GNUInstallDirs)
file(RELATIVE_PATH plug_in_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/rayface)
set_source_files_properties(launcher.cpp TARGET_DIRECTORY rayface_cli PROPERTIES COMPILE_DEFINITIONS
  "RAYFACE_MPI_LIBRARY=\"${mpi_library}\";RAYFACE_PLUG_IN_FOLDER=\"${plug_in_folder}\"")
if(TARGET rayface_mpi AND SKBUILD)
  install(TARGETS rayface_mpi DESTINATION rayface)
elseif(TARGET rayface_mpi AND RAYFACE_INSTALL)
  install(TARGETS rayface_mpi DESTINATION ${CMAKE_INSTALL_LIBDIR}/rayface)
endif()
