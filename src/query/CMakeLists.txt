target_sources(rayface PRIVATE count.cpp face_range.cpp parts.cpp)
if(RAYFACE_CUDA)
  target_sources(rayface PRIVATE cuda_count.cu)
endif()
