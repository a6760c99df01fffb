add_library(rayface STATIC)
add_library(rayface::rayface ALIAS rayface)
target_compile_features(rayface PUBLIC cxx_std_20)
target_include_directories(rayface PUBLIC ${PROJECT_SOURCE_DIR}/include)

# What the library's own code and its tests build with.
add_library(rayface_internals INTERFACE)
target_include_directories(rayface_internals INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rayface_internals INTERFACE spdlog::spdlog TBB::tbb)
target_link_libraries(rayface PRIVATE rayface_internals)

# The layers, from the lowest up. Each includes only those before it.
add_subdirectory(backend)
add_subdirectory(mesh)
add_subdirectory(scene)
add_subdirectory(query)
add_subdirectory(solve)
add_subdirectory(check)
add_subdirectory(picture)
add_subdirectory(io)
