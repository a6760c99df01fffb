target_sources(rayface PRIVATE logger.cpp)
