target_sources(rayface PRIVATE
  read/assimp_library.cpp read/assimp_mesh.cpp read/cell_number.cpp read/csv_header.cpp
  read/csv_rows.cpp read/csv_table.cpp read/extent.cpp read/fault.cpp read/format.cpp
  read/labeller.cpp read/libraries.cpp read/mtl.cpp read/npy_header.cpp read/npz_archive.cpp
  read/numbers.cpp read/obj.cpp read/obj_geometry.cpp read/obj_survey.cpp read/parts.cpp
  read/ply_header.cpp read/ply_screen.cpp read/read_conditions.cpp read/read_directions.cpp
  read/read_matrix.cpp read/read_mesh.cpp read/read_rays.cpp read/records.cpp read/source.cpp
  read/stl_screen.cpp read/text.cpp read/vs3.cpp read/vs3_records.cpp read/zip_reader.cpp
  table/cast_table.cpp table/check_table.cpp table/count_table.cpp table/emissivities.cpp
  table/per_direction_table.cpp table/sun_tables.cpp table/surfaces.cpp table/table.cpp
  write/csv.cpp write/deflate.cpp write/dense.cpp write/draft.cpp write/fixed_obj.cpp write/npy.cpp
  write/npz.cpp write/obj.cpp write/output_file.cpp write/ply.cpp write/sparse_text.cpp
  write/stats.cpp write/text.cpp write/vtu.cpp write/zip_writer.cpp)
target_link_libraries(rayface PRIVATE ICU::uc nlohmann_json::nlohmann_json PkgConfig::libzip
  PkgConfig::nettle tinyobjloader::tinyobjloader_double ZLIB::ZLIB ${CSV_LIBRARY})
target_include_directories(rayface SYSTEM PRIVATE ${CSV_INCLUDE_DIR} ${UTF8CPP_INCLUDE_DIR})

# Assimp is loaded when a file needs it, so only its headers and its name are built in.
get_target_property(assimp_headers assimp::assimp INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(rayface SYSTEM PRIVATE ${assimp_headers})
target_link_libraries(rayface PRIVATE ${CMAKE_DL_LIBS})
set_source_files_properties(read/assimp_library.cpp TARGET_DIRECTORY rayface
  PROPERTIES COMPILE_DEFINITIONS RAYFACE_ASSIMP_SONAME="${RAYFACE_ASSIMP_SONAME}")
