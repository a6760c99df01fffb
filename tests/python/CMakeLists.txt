foreach(topic arrays cast gpu queries runtime)
  add_test(NAME Python.${topic}
    COMMAND ${Python_EXECUTABLE} -m pytest -rs ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_tests_properties(Python.${topic} PROPERTIES TIMEOUT 600
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;RAYFACE=$<TARGET_FILE:rayface_cli>")
endforeach()
set_tests_properties(Python.gpu PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")
