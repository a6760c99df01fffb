target_sources(rayface PRIVATE sample_table.cpp)
