# The first python3 on the PATH is often not the one that the system's packages serve.
function(has_test_modules result python)
  execute_process(COMMAND ${python} -c "import matplotlib, meshio, numpy, PIL, pytest, scipy, vtkmodules" RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(RAYFACE_TEST_PYTHON python3 VALIDATOR has_test_modules
  DOC "A Python with NumPy, SciPy, Matplotlib, Pillow, VTK, meshio and pytest")
if(NOT RAYFACE_TEST_PYTHON)
  message(WARNING "No python3 with NumPy, SciPy, Matplotlib, Pillow, VTK, meshio and pytest was found: the command line's tests will fail.")
endif()

foreach(topic cast check count extremes failures files large pictures ranks solve sun terminal usage viewfactors)
  add_test(NAME Cli.${topic}
    COMMAND ${RAYFACE_TEST_PYTHON} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_tests_properties(Cli.${topic} PROPERTIES
    TIMEOUT 600 ENVIRONMENT "RAYFACE=$<TARGET_FILE:rayface_cli>;RAYFACE_MPIEXEC=${MPIEXEC_EXECUTABLE}")
endforeach()
