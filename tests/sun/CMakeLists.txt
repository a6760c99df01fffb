target_sources(rayface_tests PRIVATE sun_path_test.cpp sun_test.cpp)
