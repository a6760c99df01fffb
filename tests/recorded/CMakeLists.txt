target_sources(rayface_tests PRIVATE recorded_test.cpp)
