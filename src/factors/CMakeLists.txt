target_sources(rayface PRIVATE
  batches.cpp budget.cpp closure_plan.cpp cpu_factors.cpp cpu_sorts.cpp fit.cpp footprint.cpp
  layout.cpp part_plan.cpp selection.cpp stream.cpp view_factors.cpp)
if(RAYFACE_CUDA)
  target_sources(rayface PRIVATE cuda_factors.cu cuda_sorts.cu)
endif()
