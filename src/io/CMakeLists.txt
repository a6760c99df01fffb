target_sources(rayface PRIVATE
  read/cell_number.cpp read/csv_header.cpp read/csv_rows.cpp read/csv_table.cpp read/gltf/asset.cpp
  read/gltf/json.cpp read/gltf/nodes.cpp read/gltf/primitive.cpp read/gltf/read_gltf.cpp
  read/mesh_builder.cpp read/msh.cpp read/mtl.cpp read/npy_header.cpp read/numbers.cpp read/obj.cpp
  read/ply.cpp read/ply_header.cpp read/read_conditions.cpp read/read_directions.cpp
  read/read_matrix.cpp read/read_mesh.cpp read/read_rays.cpp read/records.cpp read/source.cpp
  read/stl.cpp read/text.cpp read/vs3.cpp read/zip_reader.cpp
  table/cast_table.cpp table/check_table.cpp table/per_direction_table.cpp table/sun_tables.cpp
  table/surfaces.cpp table/table.cpp
  write/csv.cpp write/deflate.cpp write/dense.cpp write/fixed_obj.cpp write/npy.cpp write/npz.cpp
  write/obj.cpp write/output_file.cpp write/ply.cpp write/solver_input.cpp write/sparse_text.cpp
  write/stats.cpp write/temporary_file.cpp write/text.cpp write/vtu.cpp write/zip_writer.cpp)
target_link_libraries(rayface PRIVATE ICU::uc meshoptimizer::meshoptimizer
  nlohmann_json::nlohmann_json PkgConfig::libzip PkgConfig::nettle
  tinyobjloader::tinyobjloader_double ZLIB::ZLIB ${CSV_LIBRARY} ${DRACO_LIBRARY})
target_include_directories(rayface SYSTEM PRIVATE
  ${CSV_INCLUDE_DIR} ${DRACO_INCLUDE_DIR} ${UTF8CPP_INCLUDE_DIR})
