target_sources(rayface_tests PRIVATE every_query.cpp leak_test.cpp threads_test.cpp)
