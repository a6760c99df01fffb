find_package(embree CONFIG QUIET)

add_executable(rayface_bench
  benchmark.cpp
  generated.cpp
  main.cpp
  measure.cpp
  moving.cpp
  obj_writer.cpp
  options.cpp
  report.cpp)
set_target_properties(rayface_bench PROPERTIES
  OUTPUT_NAME rayface-bench RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(rayface_bench PRIVATE
  rayface_shapes CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog Threads::Threads)
# Optimising CLI11 and the JSON library would only slow the build down.
set_source_files_properties(options.cpp report.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The C++ side of python_calls.py.
add_executable(rayface_calls calls.cpp)
set_target_properties(rayface_calls PROPERTIES
  OUTPUT_NAME rayface-calls RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(rayface_calls PRIVATE rayface::rayface spdlog::spdlog)

if(embree_FOUND)
  target_sources(rayface_bench PRIVATE embree/compare.cpp embree/embree_scene.cpp)
  target_compile_definitions(rayface_bench PRIVATE RAYFACE_EMBREE=${embree_VERSION_MAJOR})
  target_link_libraries(rayface_bench PRIVATE embree)
else()
  message(STATUS "No Embree found: the benchmark will run without it")
endif()

add_executable(rayface_bench_cast cast_main.cpp)
set_target_properties(rayface_bench_cast PROPERTIES
  OUTPUT_NAME rayface-bench-cast RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(rayface_bench_cast PRIVATE rayface_shapes spdlog::spdlog)

# Only this benchmark needs cuSPARSE, whose preprocessing came with CUDA 12.4.
if(TARGET CUDA::cusparse AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.4)
  add_executable(rayface_bench_solver solver_step.cpp)
  set_target_properties(rayface_bench_solver PROPERTIES
    OUTPUT_NAME rayface-bench-solver RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(rayface_bench_solver PRIVATE rayface::rayface rayface_internals CUDA::cusparse)
endif()
