# The tests of threads under ThreadSanitizer, for .ci/threads. It is a project of its own, so that
# it builds only the parts of the library that queries need.
cmake_minimum_required(VERSION 3.25)
project(rayface_threads LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
add_compile_options(-O0 -g1 -ffp-contract=off -fsanitize=thread)
add_link_options(-fsanitize=thread)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
include(${root}/tools/package/dependencies.cmake)
find_package(GTest REQUIRED)

add_library(rayface_internals INTERFACE)
target_include_directories(rayface_internals INTERFACE ${root} ${root}/include ${root}/src)
target_link_libraries(rayface_internals INTERFACE spdlog::spdlog TBB::tbb)
add_library(rayface STATIC)
target_link_libraries(rayface PUBLIC rayface_internals)
foreach(part backend mesh scene query solve check picture io)
  add_subdirectory(${root}/src/${part} ${part})
endforeach()
include(${root}/tools/setup/unity.cmake)
rayface_unity_by_folder(rayface)

add_executable(threads_test ../every_query.cpp ../threads_test.cpp
  ${root}/tests/support/backends.cpp ${root}/tools/shapes/shapes.cpp)
target_include_directories(threads_test PRIVATE ${root}/tests ${root}/tools)
target_link_libraries(threads_test PRIVATE rayface GTest::gtest_main)
