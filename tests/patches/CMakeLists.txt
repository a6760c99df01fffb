target_sources(rayface_tests PRIVATE subdivide_test.cpp)
