target_sources(rayface_tests PRIVATE surfaces_test.cpp table_test.cpp)
