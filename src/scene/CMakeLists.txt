target_sources(rayface PRIVATE frame.cpp scene.cpp up.cpp validate.cpp)
