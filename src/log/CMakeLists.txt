target_sources(rayface PRIVATE warnings.cpp)
