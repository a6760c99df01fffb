target_sources(rayface_tests PRIVATE
  csv_table_test.cpp csv_test.cpp gltf_test.cpp libraries_test.cpp msh_test.cpp npy_test.cpp
  obj_test.cpp output_file_test.cpp ply_test.cpp sample_scenes_test.cpp solver_input_test.cpp
  source_test.cpp stl_test.cpp surfaces_test.cpp table_test.cpp vs3_test.cpp zip_test.cpp)
