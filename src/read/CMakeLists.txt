find_package(ICU REQUIRED COMPONENTS uc)
find_package(tinyobjloader REQUIRED)

target_sources(rayface PRIVATE
  extent.cpp
  fault.cpp
  label_runs.cpp
  numbers.cpp
  obj.cpp
  obj_geometry.cpp
  obj_survey.cpp
  read_mesh.cpp
  records.cpp
  source.cpp
  text.cpp
  workers.cpp)
target_link_libraries(rayface PRIVATE ICU::uc tinyobjloader::tinyobjloader_double)
