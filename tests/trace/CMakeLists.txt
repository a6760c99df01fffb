target_sources(rayface_tests PRIVATE
  contact_test.cpp
  coplanar_test.cpp
  hit_test.cpp
  known_answers_test.cpp
  coincident_test.cpp
  ray_by_ray_test.cpp
  reference.cpp
  watertight_test.cpp)
