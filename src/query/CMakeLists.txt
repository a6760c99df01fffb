target_sources(rayface PRIVATE
  face_range.cpp parts.cpp sample_table.cpp
  cast/cast.cpp
  count/count.cpp
  factors/batches.cpp factors/budget.cpp factors/closure_plan.cpp factors/cpu_factors.cpp
  factors/cpu_sorts.cpp factors/fit.cpp factors/footprint.cpp factors/layout.cpp
  factors/part_plan.cpp factors/selection.cpp factors/stream.cpp factors/view_factors.cpp
  sun/cpu_sun.cpp sun/directions.cpp sun/ephemeris.cpp sun/job.cpp sun/rows.cpp sun/sun.cpp
  sun/sun_path.cpp)
add_packet_sources(sun/sun_run.cpp)
if(RAYFACE_CUDA)
  target_sources(rayface PRIVATE
    start_device.cpp
    cast/cuda_cast.cu
    count/cuda_count.cu
    factors/cuda_factors.cu factors/cuda_sorts.cu
    sun/cuda_sun.cu)
else()
  target_sources(rayface PRIVATE without_cuda.cpp)
endif()
target_link_libraries(rayface PRIVATE PkgConfig::erfa)
