# A project of its own, because libFuzzer needs Clang. It builds all of rayface with sanitizers.
cmake_minimum_required(VERSION 3.25)
project(rayface_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_BUILD_TYPE Sanitize)
add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
  -fsanitize=address,undefined -fno-sanitize-recover=all -fsanitize-address-outline-instrumentation)
add_link_options(-fsanitize=address,undefined)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
set(RAYFACE_CUDA OFF CACHE BOOL "")
set(RAYFACE_TESTS ON CACHE BOOL "")
add_subdirectory(${root} rayface)

# These shorten the time to compile.
target_compile_options(rayface_tests PRIVATE -O0)
foreach(name IN ITEMS baseline avx2 avx512)
  if(TARGET rayface_${name})
    target_compile_options(rayface_${name} PRIVATE -Og)
  endif()
endforeach()

# Only what is fuzzed reports its coverage, which would slow the tracer down.
file(GLOB_RECURSE fuzzed ${root}src/io/read/*.cpp ${root}src/mesh/elements.cpp
  ${root}src/mesh/polygon/*.cpp)
set_property(SOURCE ${fuzzed} TARGET_DIRECTORY rayface APPEND
  PROPERTY COMPILE_OPTIONS -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)

foreach(target IN ITEMS fuzz_read fuzz_csv fuzz_triangulate)
  add_executable(${target} ${target}.cpp)
  target_include_directories(${target} PRIVATE ${root}/tests)
  target_compile_options(${target} PRIVATE -fsanitize=fuzzer)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${target} PRIVATE rayface rayface_internals)
endforeach()
