target_sources(rayface PRIVATE
  conditions.cpp cpu_enclosure.cpp exchange.cpp optical_properties.cpp radiosity.cpp ray_plan.cpp
  thermal.cpp)
if(RAYFACE_CUDA)
  target_sources(rayface PRIVATE cuda_enclosure.cu)
endif()
