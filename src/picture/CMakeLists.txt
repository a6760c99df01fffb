target_sources(rayface PRIVATE
  canvas.cpp choose_view.cpp develop.cpp fields.cpp heat_map.cpp judge.cpp model.cpp paint.cpp
  paint_light.cpp paint_names.cpp paint_numbers.cpp png.cpp render.cpp scale.cpp smooth.cpp
  snapshot.cpp subject.cpp)
target_include_directories(rayface SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(rayface PRIVATE ${STB_LIBRARY} PNG::PNG)
set_source_files_properties(canvas.cpp TARGET_DIRECTORY rayface
  PROPERTIES COMPILE_DEFINITIONS RAYFACE_FONT="${RAYFACE_FONT}")
