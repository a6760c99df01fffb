target_sources(rayface PRIVATE instruction_sets.cpp settle.cpp wide_tree.cpp)

# The tracers for one instruction set. Only Highway's headers are needed. They are optimised in
# every build type, because all their helpers have to be inlined.
function(add_instruction_set name)
  add_library(rayface_${name} OBJECT)
  target_link_libraries(rayface_${name} PRIVATE rayface_internals)
  target_include_directories(rayface_${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(rayface_${name} SYSTEM PRIVATE
    $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(rayface_${name} PRIVATE
    RAYFACE_INSTRUCTIONS=${name} HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
  target_compile_options(rayface_${name} PRIVATE -O3 ${ARGN})
  target_sources(rayface PRIVATE $<TARGET_OBJECTS:rayface_${name}>)
endfunction()

add_instruction_set(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_instruction_set(avx2 -march=x86-64-v3 -mtune=haswell)
  add_instruction_set(avx512 -march=x86-64-v4 -mtune=skylake-avx512)
endif()

# Compiles files once for each instruction set. instruction_sets.hpp says what they must do.
function(add_packet_sources)
  foreach(name baseline avx2 avx512)
    if(TARGET rayface_${name})
      target_sources(rayface_${name} PRIVATE ${ARGN})
    endif()
  endforeach()
endfunction()

add_packet_sources(trace_run.cpp)

# A wide node fills an AVX2 vector, so AVX-512 needs no copy.
target_sources(rayface_baseline PRIVATE cast_run.cpp)
if(TARGET rayface_avx2)
  target_sources(rayface_avx2 PRIVATE cast_run.cpp)
endif()
