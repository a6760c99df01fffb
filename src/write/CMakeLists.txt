target_sources(rayface PRIVATE
  csv.cpp deflate.cpp dense.cpp draft.cpp npy.cpp npz.cpp output_file.cpp sparse_text.cpp stats.cpp
  text.cpp zip_writer.cpp)
target_include_directories(rayface SYSTEM PRIVATE ${UTF8CPP_INCLUDE_DIR})
target_link_libraries(rayface PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
