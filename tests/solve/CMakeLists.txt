target_sources(rayface_tests PRIVATE radiosity_test.cpp thermal_test.cpp)
