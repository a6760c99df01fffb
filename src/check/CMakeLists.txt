target_sources(rayface PRIVATE
  check.cpp findings.cpp inspection.cpp layers.cpp leaks.cpp model.cpp orientation.cpp paths.cpp
  prober.cpp shell.cpp spots.cpp topology.cpp views.cpp visibility.cpp)
