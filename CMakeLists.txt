cmake_minimum_required(VERSION 3.25)
project(rayface VERSION 0.1.0 DESCRIPTION "GPU ray-face intersection solver" LANGUAGES CXX)

option(RAYFACE_CUDA "Build the CUDA back end, if there is a CUDA compiler" ON)
option(RAYFACE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(RAYFACE_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    # Machine code for compute 7.5 to 9.0, and PTX that the driver compiles for later cards.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90
        CACHE STRING "CUDA architectures")
    set(CMAKE_CUDA_STANDARD 20)
    enable_language(CUDA)
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # CMake knows this from 3.25.2 on.
    find_package(CUDAToolkit REQUIRED)
  else()
    message(STATUS "No CUDA compiler found: building the CPU back end alone")
    set(RAYFACE_CUDA OFF)
  endif()
endif()

# A fused multiply-add that the source does not ask for opens cracks between faces, and makes the
# CPU and the GPU disagree.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-Wall;-Wextra;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-Xcompiler=-ffp-contract=off,-Wall,-Wextra>")

find_package(spdlog REQUIRED)
find_package(TBB REQUIRED)

add_subdirectory(src)
add_subdirectory(tools)
if(RAYFACE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
