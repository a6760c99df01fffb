target_sources(rayface PRIVATE host_executor.cpp host_pages.cpp)
