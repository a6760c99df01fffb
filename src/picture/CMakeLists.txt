target_sources(rayface PRIVATE
  antialias.cpp canvas.cpp choose_view.cpp fields.cpp g_buffer.cpp heat_map.cpp model.cpp paint.cpp
  paint_light.cpp paint_names.cpp paint_numbers.cpp png.cpp render.cpp scale.cpp smooth.cpp
  subject.cpp view_score.cpp)
target_include_directories(rayface SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(rayface PRIVATE ${STB_LIBRARY} PNG::PNG)
set_source_files_properties(canvas.cpp TARGET_DIRECTORY rayface
  PROPERTIES COMPILE_DEFINITIONS RAYFACE_FONT="${RAYFACE_FONT}")
