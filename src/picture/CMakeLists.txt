target_sources(rayface PRIVATE canvas.cpp heat_map.cpp)
target_include_directories(rayface SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(rayface PRIVATE ${STB_LIBRARY})
set_source_files_properties(canvas.cpp TARGET_DIRECTORY rayface
  PROPERTIES COMPILE_DEFINITIONS RAYFACE_FONT="${RAYFACE_FONT}")
