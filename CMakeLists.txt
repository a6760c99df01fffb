cmake_minimum_required(VERSION 3.25)
project(rayface VERSION 0.1.0 DESCRIPTION "GPU ray-face intersection solver" LANGUAGES CXX)

option(RAYFACE_CUDA "Build the CUDA back end, if there is a CUDA compiler" ON)
option(RAYFACE_CLI "Build the command line" ${PROJECT_IS_TOP_LEVEL})
option(RAYFACE_PYTHON "Build the Python package" OFF)
option(RAYFACE_TESTS "Build the tests and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(RAYFACE_INSTALL "Build the shared library, and install rayface" ${PROJECT_IS_TOP_LEVEL})
option(RAYFACE_PORTABLE "Compile for every GPU architecture, as a package needs" OFF)
option(RAYFACE_UNITY "Compile each folder as one unit, which is quicker from scratch" ON)
if(RAYFACE_PYTHON OR RAYFACE_TESTS)
  set(RAYFACE_CLI ON)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(RAYFACE_CUDA)
  include(CheckLanguage)
  set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin") # NVIDIA's packages leave nvcc off the PATH.
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      include(tools/setup/cuda_architectures.cmake)
      rayface_cuda_architectures(CMAKE_CUDA_ARCHITECTURES)
    endif()
    set(CMAKE_CUDA_STANDARD 20)
    enable_language(CUDA)
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # CMake knows this from 3.25.2 on.
    # Told that 3.25 is required, CMake 3.25.1 fails on a toolkit without nvToolsExt, as CUDA 13 is.
    set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
    find_package(CUDAToolkit REQUIRED)
  else()
    message(NOTICE "No CUDA toolkit (nvcc) found: rayface is built for the CPU alone. "
      "To use a GPU, install the toolkit and build again in an empty folder.")
    set(RAYFACE_CUDA OFF)
  endif()
endif()

# A fused multiply-add that the source does not ask for opens cracks between faces, and makes the
# CPU and the GPU disagree.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-Wall;-Wextra;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-Xcompiler=-ffp-contract=off,-Wall,-Wextra>")
# A parent project that names no build type still gets a fast library.
add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")

include(tools/package/dependencies.cmake)

add_subdirectory(src)
if(RAYFACE_CLI)
  add_subdirectory(tools/cli)
endif()
if(RAYFACE_PYTHON)
  add_subdirectory(src/python)
endif()
if(RAYFACE_INSTALL)
  add_subdirectory(tools/package)
endif()
if(RAYFACE_TESTS)
  enable_testing()
  add_subdirectory(tools/shapes)
  add_subdirectory(tools/bench)
  add_subdirectory(tests)
endif()

if(RAYFACE_UNITY)
  include(tools/setup/unity.cmake)
  rayface_unity_by_folder(rayface rayface_python rayface_bench rayface_tests)
  if(RAYFACE_CUDA)
    rayface_unity_of_cuda_queries()
  endif()
endif()
