target_sources(rayface PRIVATE frame.cpp scene.cpp validate.cpp)
