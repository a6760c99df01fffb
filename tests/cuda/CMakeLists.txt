if(RAYFACE_CUDA)
  target_sources(rayface_tests PRIVATE launcher_test.cpp test_kernels.cu)
  add_test(NAME Cuda.NoLambdaIsInTwoFiles
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/unshared-lambdas $<TARGET_FILE:rayface>)
endif()
