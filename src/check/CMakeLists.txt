target_sources(rayface PRIVATE
  check.cpp leaks.cpp model.cpp orientation.cpp paths.cpp report.cpp shell.cpp topology.cpp)
