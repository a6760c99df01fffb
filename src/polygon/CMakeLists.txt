target_sources(rayface PRIVATE convex.cpp corner_tree.cpp ear_clipping.cpp flatten.cpp quad.cpp triangulate.cpp)
