if(RAYFACE_CUDA)
  target_sources(rayface_tests PRIVATE card_test.cpp launcher_test.cpp test_kernels.cu)
  add_test(NAME Cuda.NoLambdaIsInTwoFiles
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/unshared-lambdas $<TARGET_FILE:rayface>)

  # What the CUDA runtime asks of a driver before it finds it too old.
  add_library(rayface_old_driver MODULE old_driver.cpp)
  set_target_properties(rayface_old_driver PROPERTIES
    OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY old_driver)
endif()
