# A project of its own, because libFuzzer needs Clang and instruments all that it links.
cmake_minimum_required(VERSION 3.25)
project(rayface_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-O1 -gline-tables-only -ffp-contract=off -D_GLIBCXX_ASSERTIONS
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
include(${root}/tools/package/dependencies.cmake)

add_library(rayface STATIC)
target_include_directories(rayface PUBLIC ${root} ${root}/include ${root}/src ${root}/tests)
target_link_libraries(rayface PUBLIC spdlog::spdlog TBB::tbb)
add_subdirectory(${root}/src/read read)
add_subdirectory(${root}/src/polygon polygon)

foreach(target IN ITEMS fuzz_read fuzz_triangulate)
  add_executable(${target} ${target}.cpp)
  target_link_libraries(${target} PRIVATE rayface)
endforeach()
