target_sources(rayface_tests PRIVATE backends.cpp counting.cpp files.cpp generated.cpp)
target_link_libraries(rayface_tests PRIVATE rayface_shapes)
