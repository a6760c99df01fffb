target_sources(rayface PRIVATE count_table.cpp emissivities.cpp surfaces.cpp table.cpp)
