target_sources(rayface_tests PRIVATE check_test.cpp fix_test.cpp)
