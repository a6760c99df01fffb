target_sources(rayface PRIVATE count.cpp)
