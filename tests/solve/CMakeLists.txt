target_sources(rayface_tests PRIVATE channels_test.cpp radiosity_test.cpp thermal_test.cpp)
