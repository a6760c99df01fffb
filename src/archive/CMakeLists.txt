target_sources(rayface PRIVATE npz_archive.cpp read_matrix.cpp zip_reader.cpp)
