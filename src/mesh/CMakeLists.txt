target_sources(rayface PRIVATE
  elements.cpp frame.cpp make_mesh.cpp rounding.cpp up.cpp validate.cpp
  patches/blocks.cpp patches/lines.cpp patches/subdivide.cpp
  polygon/convex.cpp polygon/corner_tree.cpp polygon/ear_clipping.cpp polygon/flatten.cpp
  polygon/quad.cpp polygon/triangulate.cpp)
