target_sources(rayface PRIVATE cast_table.cpp count_table.cpp emissivities.cpp surfaces.cpp table.cpp)
