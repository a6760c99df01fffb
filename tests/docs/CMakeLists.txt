set(environment
  PYTHONPATH=${PROJECT_BINARY_DIR}/python
  RAYFACE=$<TARGET_FILE:rayface_cli>
  RAYFACE_LIBRARY=$<TARGET_FILE:rayface_shared>
  CXX=${CMAKE_CXX_COMPILER})
foreach(topic examples references)
  add_test(NAME Manual.${topic}
    COMMAND ${Python_EXECUTABLE} -m pytest -rs ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_tests_properties(Manual.${topic} PROPERTIES TIMEOUT 600 ENVIRONMENT "${environment}")
endforeach()
