target_sources(rayface PRIVATE
  cpu_sun.cpp directions.cpp ephemeris.cpp job.cpp per_direction_table.cpp read_directions.cpp rows.cpp sun.cpp sun_path.cpp
  tables.cpp)
add_packet_sources(sun_run.cpp)
if(RAYFACE_CUDA)
  target_sources(rayface PRIVATE cuda_sun.cu)
endif()
target_link_libraries(rayface PRIVATE PkgConfig::erfa)
