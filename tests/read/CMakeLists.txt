target_sources(rayface_tests PRIVATE
  assimp_mesh_test.cpp
  libraries_test.cpp
  obj_test.cpp
  sample_scenes_test.cpp
  sheet_test.cpp
  source_test.cpp
  vs3_test.cpp)
