target_sources(rayface_tests PRIVATE cast_test.cpp crossings_test.cpp)
if(RAYFACE_CUDA)
  target_sources(rayface_tests PRIVATE device_memory_test.cpp)
endif()
