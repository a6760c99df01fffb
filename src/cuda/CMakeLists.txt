if(NOT RAYFACE_CUDA)
  target_sources(rayface PRIVATE absent.cpp)
  return()
endif()

target_sources(rayface PRIVATE
  callers_memory.cpp card_scope.cpp cuda_executor.cu cuda_shooter.cu cuda_tracer.cu devices.cpp
  launcher.cpp memory_pool.cpp runtime.cpp staging.cpp start_device.cpp)
target_link_libraries(rayface_internals INTERFACE CUDA::cudart_static)
target_compile_definitions(rayface_internals INTERFACE RAYFACE_WITH_CUDA)
target_compile_options(rayface_internals INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
