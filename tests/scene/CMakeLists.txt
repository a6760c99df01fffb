target_sources(rayface_tests PRIVATE embedding_test.cpp move_test.cpp scene_test.cpp tree_test.cpp)
