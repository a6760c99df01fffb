add_library(rayface_shapes STATIC shapes.cpp)
target_include_directories(rayface_shapes PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(rayface_shapes PUBLIC rayface rayface_internals)
