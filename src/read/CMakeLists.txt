target_sources(rayface PRIVATE
  assimp_library.cpp
  assimp_mesh.cpp
  cell_number.cpp
  csv_rows.cpp
  extent.cpp
  fault.cpp
  format.cpp
  labeller.cpp
  libraries.cpp
  mtl.cpp
  npy_header.cpp
  numbers.cpp
  obj.cpp
  obj_geometry.cpp
  obj_survey.cpp
  parts.cpp
  ply_header.cpp
  ply_screen.cpp
  read_mesh.cpp
  records.cpp
  sheet.cpp
  sheet_header.cpp
  source.cpp
  stl_screen.cpp
  text.cpp
  vs3.cpp
  vs3_records.cpp)
target_link_libraries(rayface PRIVATE ICU::uc tinyobjloader::tinyobjloader_double ${CSV_LIBRARY})
target_include_directories(rayface SYSTEM PRIVATE ${CSV_INCLUDE_DIR})

# Assimp is loaded when a file needs it, so only its headers and its name are built in.
get_target_property(assimp_headers assimp::assimp INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(rayface SYSTEM PRIVATE ${assimp_headers})
target_link_libraries(rayface PRIVATE ${CMAKE_DL_LIBS})
set_source_files_properties(assimp_library.cpp TARGET_DIRECTORY rayface
  PROPERTIES COMPILE_DEFINITIONS RAYFACE_ASSIMP_SONAME="${RAYFACE_ASSIMP_SONAME}")
