target_sources(rayface PRIVATE
  check.cpp
  check_table.cpp
  findings.cpp
  fix.cpp
  inspection.cpp
  layers.cpp
  leaks.cpp
  model.cpp
  obj_writer.cpp
  orientation.cpp
  paths.cpp
  prober.cpp
  shell.cpp
  spots.cpp
  topology.cpp
  views.cpp
  visibility.cpp)
