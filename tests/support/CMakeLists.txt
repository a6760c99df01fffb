target_sources(rayface_tests PRIVATE backends.cpp counting.cpp shapes.cpp)
