target_sources(rayface_tests PRIVATE parts_test.cpp)
