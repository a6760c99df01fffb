target_sources(rayface_tests PRIVATE count_test.cpp embedding_test.cpp make_mesh_test.cpp move_test.cpp scene_test.cpp)
