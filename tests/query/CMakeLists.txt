target_sources(rayface_tests PRIVATE
  cast_test.cpp count_test.cpp crossings_test.cpp parts_test.cpp sampling_test.cpp
  sun_path_test.cpp sun_test.cpp
  factors/accuracy_test.cpp factors/assembly_test.cpp factors/closure_test.cpp
  factors/matrix_test.cpp factors/reproducibility_test.cpp)
if(RAYFACE_CUDA)
  target_sources(rayface_tests PRIVATE device_memory_test.cpp)
endif()
