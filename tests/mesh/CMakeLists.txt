target_sources(rayface_tests PRIVATE make_mesh_test.cpp subdivide_test.cpp triangulate_test.cpp)
