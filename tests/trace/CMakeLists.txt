target_sources(rayface_tests PRIVATE
  coplanar_test.cpp
  known_answers_test.cpp
  coincident_test.cpp
  ray_by_ray_test.cpp
  reference.cpp
  watertight_test.cpp)
