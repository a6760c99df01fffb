target_sources(rayface_tests PRIVATE tree_test.cpp)
