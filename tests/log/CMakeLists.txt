target_sources(rayface_tests PRIVATE logger_test.cpp)
