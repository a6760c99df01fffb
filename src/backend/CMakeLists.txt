target_sources(rayface PRIVATE
  free_memory.cpp host_executor.cpp host_memory.cpp logger.cpp plan.cpp threads.cpp)
target_link_libraries(rayface PRIVATE PkgConfig::libuv)

add_subdirectory(cpu)
if(RAYFACE_CUDA)
  add_subdirectory(cuda)
endif()
