target_sources(rayface PRIVATE face_range.cpp parts.cpp)
