target_sources(rayface_tests PRIVATE logger_test.cpp plan_test.cpp)
add_subdirectory(cuda)
