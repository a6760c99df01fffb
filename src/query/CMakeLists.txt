target_sources(rayface PRIVATE
  face_range.cpp parts.cpp sample_table.cpp
  cast/cast.cpp
  count/count.cpp
  factors/cpu_factors.cpp factors/fit.cpp factors/footprint.cpp factors/layout.cpp
  factors/stream.cpp factors/view_factors.cpp
  factors/assembly/closure_plan.cpp
  factors/hits/budget.cpp factors/hits/part_plan.cpp factors/hits/row_blocks.cpp
  factors/sparse/cpu_sorts.cpp
  sun/directions.cpp sun/ephemeris.cpp sun/job.cpp sun/sun.cpp
  sun/sun_path.cpp)
add_packet_sources(sun/sun_run.cpp)
if(RAYFACE_CUDA)
  target_sources(rayface PRIVATE
    start_device.cpp
    cast/cuda_cast.cu
    count/cuda_count.cu
    factors/cuda_factors.cu factors/sparse/cuda_sorts.cu
    sun/cuda_sun.cu)
else()
  target_sources(rayface PRIVATE without_cuda.cpp)
endif()
target_link_libraries(rayface PRIVATE PkgConfig::erfa)
