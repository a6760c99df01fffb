if(RAYFACE_CUDA)
  target_sources(rayface_tests PRIVATE launcher_test.cpp test_kernels.cu)
endif()
