find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)
# The static library adds nothing to the start of a run that draws no picture.
find_library(STB_LIBRARY NAMES libstb.a stb REQUIRED)
find_file(RAYFACE_FONT DejaVuSans.ttf PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF DOC "The font for pictures" REQUIRED)

target_sources(rayface PRIVATE canvas.cpp heat_map.cpp)
target_include_directories(rayface SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(rayface PRIVATE ${STB_LIBRARY})
set_source_files_properties(canvas.cpp TARGET_DIRECTORY rayface
  PROPERTIES COMPILE_DEFINITIONS RAYFACE_FONT="${RAYFACE_FONT}")
