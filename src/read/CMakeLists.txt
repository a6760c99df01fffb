find_package(assimp REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(tinyobjloader REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)

target_sources(rayface PRIVATE
  assimp_library.cpp
  assimp_mesh.cpp
  cell_number.cpp
  csv_rows.cpp
  extent.cpp
  fault.cpp
  format.cpp
  label_runs.cpp
  libraries.cpp
  mtl.cpp
  numbers.cpp
  obj.cpp
  obj_geometry.cpp
  obj_survey.cpp
  ply_screen.cpp
  read_mesh.cpp
  records.cpp
  sheet.cpp
  sheet_header.cpp
  source.cpp
  stl_names.cpp
  text.cpp
  vs3.cpp
  vs3_records.cpp
  workers.cpp)
target_link_libraries(rayface PRIVATE ICU::uc tinyobjloader::tinyobjloader_double ${CSV_LIBRARY})
target_include_directories(rayface SYSTEM PRIVATE ${CSV_INCLUDE_DIR})

# Assimp is loaded when a file needs it, so only its headers and its name are built in.
get_target_property(assimp_headers assimp::assimp INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(rayface SYSTEM PRIVATE ${assimp_headers})
target_link_libraries(rayface PRIVATE ${CMAKE_DL_LIBS})
get_target_property(assimp_configurations assimp::assimp IMPORTED_CONFIGURATIONS)
list(GET assimp_configurations 0 assimp_configuration)
get_target_property(assimp_soname assimp::assimp IMPORTED_SONAME_${assimp_configuration})
set_source_files_properties(assimp_library.cpp TARGET_DIRECTORY rayface
  PROPERTIES COMPILE_DEFINITIONS RAYFACE_ASSIMP_SONAME="${assimp_soname}")
