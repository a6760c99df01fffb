target_sources(rayface PRIVATE corner_tree.cpp ear_clipping.cpp flatten.cpp quad.cpp triangulate.cpp)
