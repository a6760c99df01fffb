target_sources(rayface_tests PRIVATE plan_test.cpp)
