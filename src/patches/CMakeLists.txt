target_sources(rayface PRIVATE ladders.cpp lines.cpp subdivide.cpp)
