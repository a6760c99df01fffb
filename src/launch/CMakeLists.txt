target_sources(rayface PRIVATE plan.cpp)
