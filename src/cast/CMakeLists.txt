target_sources(rayface PRIVATE cast.cpp read_rays.cpp)
if(RAYFACE_CUDA)
  target_sources(rayface PRIVATE cuda_cast.cu)
endif()
