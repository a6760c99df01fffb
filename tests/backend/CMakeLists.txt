target_sources(rayface_tests PRIVATE free_memory_test.cpp logger_test.cpp plan_test.cpp)
add_subdirectory(cuda)
