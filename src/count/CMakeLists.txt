target_sources(rayface PRIVATE count.cpp)
if(RAYFACE_CUDA)
  target_sources(rayface PRIVATE cuda_count.cu)
endif()
