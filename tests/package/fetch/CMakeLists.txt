# A project that takes rayface from the git URL and the commit that it is given.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(FetchContent)
FetchContent_Declare(rayface GIT_REPOSITORY ${URL} GIT_TAG ${COMMIT})
FetchContent_MakeAvailable(rayface)

add_executable(radiosity ${rayface_SOURCE_DIR}/docs/example/radiosity.cpp)
target_link_libraries(radiosity PRIVATE rayface::rayface)

if(TARGET rayface_tests OR TARGET rayface_bench)
  message(FATAL_ERROR "rayface's tests or benchmark are built as part of another project")
endif()
