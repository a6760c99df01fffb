cmake_minimum_required(VERSION 3.25)
project(radiosity LANGUAGES CXX)

find_package(rayface REQUIRED)
add_executable(radiosity radiosity.cpp)
target_link_libraries(radiosity PRIVATE rayface::rayface)
