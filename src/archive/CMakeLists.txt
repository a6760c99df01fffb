target_sources(rayface PRIVATE npz_archive.cpp read_matrix.cpp zip_reader.cpp)
target_link_libraries(rayface PRIVATE PkgConfig::libzip)
