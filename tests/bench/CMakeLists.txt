# The benchmark fails if an answer is wrong. Its times are not judged.
add_test(NAME Bench.FindsRightAnswersOnTinyScenes
  COMMAND rayface_bench --faces 500 --rays 100 --repeats 2 --scene-folder scenes --json figures.json)
set_tests_properties(Bench.FindsRightAnswersOnTinyScenes PROPERTIES FIXTURES_SETUP bench_figures)

add_test(NAME Bench.DrawsItsChart
  COMMAND ${RAYFACE_TEST_PYTHON} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/test_chart.py)
set_tests_properties(Bench.DrawsItsChart PROPERTIES FIXTURES_REQUIRED bench_figures
  ENVIRONMENT RAYFACE_FIGURES=${CMAKE_CURRENT_BINARY_DIR}/figures.json)

add_test(NAME Bench.SurveysEveryCommand
  COMMAND ${RAYFACE_TEST_PYTHON} -m pytest ${CMAKE_CURRENT_SOURCE_DIR}/test_survey.py)
set_tests_properties(Bench.SurveysEveryCommand PROPERTIES
  ENVIRONMENT RAYFACE=$<TARGET_FILE:rayface_cli>)
