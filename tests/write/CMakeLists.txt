target_sources(rayface_tests PRIVATE csv_test.cpp npy_test.cpp output_file_test.cpp zip_test.cpp)
