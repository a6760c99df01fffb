target_sources(rayface PRIVATE host_executor.cpp)
