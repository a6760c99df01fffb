find_package(hwy REQUIRED)

target_sources(rayface PRIVATE cpu_shooter.cpp cpu_tracer.cpp instruction_sets.cpp)

# Compiles the packet tracer for one instruction set. Only Highway's headers are needed. It is
# optimised in every build type, because all its helpers have to be inlined.
function(add_trace_run name)
  add_library(rayface_${name} OBJECT trace_run.cpp)
  target_link_libraries(rayface_${name} PRIVATE rayface_internals)
  target_include_directories(rayface_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(rayface_${name} SYSTEM PRIVATE
    $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(rayface_${name} PRIVATE
    RAYFACE_TRACE_RUN=trace_run_${name} HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
  target_compile_options(rayface_${name} PRIVATE -O3 ${ARGN})
  target_sources(rayface PRIVATE $<TARGET_OBJECTS:rayface_${name}>)
endfunction()

add_trace_run(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_trace_run(avx2 -march=x86-64-v3 -mtune=haswell)
  add_trace_run(avx512 -march=x86-64-v4 -mtune=skylake-avx512)
endif()
