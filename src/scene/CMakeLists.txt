target_sources(rayface PRIVATE cpu_tracer.cpp scene.cpp contact/names.cpp)
if(RAYFACE_CUDA)
  target_sources(rayface PRIVATE cuda_tracer.cu)
endif()
