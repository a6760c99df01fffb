target_sources(rayface PRIVATE quad.cpp triangulate.cpp)
