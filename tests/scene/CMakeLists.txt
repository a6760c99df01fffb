target_sources(rayface_tests PRIVATE count_test.cpp scene_test.cpp)
