target_sources(rayface_tests PRIVATE render_test.cpp scale_test.cpp)
