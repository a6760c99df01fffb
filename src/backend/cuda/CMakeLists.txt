target_sources(rayface PRIVATE
  callers_memory.cpp card_scope.cpp cuda_backend.cu cuda_executor.cu devices.cpp launcher.cpp
  memory_pool.cpp runtime.cpp staging.cpp)
target_link_libraries(rayface_internals INTERFACE CUDA::cudart_static)
target_compile_definitions(rayface_internals INTERFACE RAYFACE_WITH_CUDA)
target_compile_options(rayface_internals INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
