target_sources(rayface PRIVATE cast.cpp read_rays.cpp wide_tree.cpp)
if(RAYFACE_CUDA)
  target_sources(rayface PRIVATE cuda_cast.cu)
endif()

# A wide node fills an AVX2 vector, so AVX-512 needs no copy.
target_sources(rayface_baseline PRIVATE cast_run.cpp)
if(TARGET rayface_avx2)
  target_sources(rayface_avx2 PRIVATE cast_run.cpp)
endif()
