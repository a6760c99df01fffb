target_sources(rayface PRIVATE frame.cpp make_mesh.cpp scene.cpp up.cpp validate.cpp)
