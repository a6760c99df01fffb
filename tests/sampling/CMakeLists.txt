target_sources(rayface_tests PRIVATE sampling_test.cpp)
