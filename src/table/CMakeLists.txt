target_sources(rayface PRIVATE count_table.cpp surfaces.cpp table.cpp)
