# The benchmark fails if an answer is wrong. Its times are not judged.
add_test(NAME Bench.FindsRightAnswersOnTinyScenes
  COMMAND rayface_bench --faces 500 --rays 100 --repeats 2 --scene-folder scenes --json figures.json)
set_tests_properties(Bench.FindsRightAnswersOnTinyScenes PROPERTIES FIXTURES_SETUP bench_figures)

# The system's Python is the one that has the packages of tools/setup/test-packages.txt.
add_test(NAME Bench.DrawsItsChart
  COMMAND ${PROJECT_SOURCE_DIR}/tools/bench/chart.py figures.json chart.svg)
set_tests_properties(Bench.DrawsItsChart PROPERTIES
  FIXTURES_REQUIRED bench_figures ENVIRONMENT_MODIFICATION PATH=path_list_prepend:/usr/bin)

add_test(NAME Bench.SurveysEveryCommand
  COMMAND ${RAYFACE_TEST_PYTHON} -B ${PROJECT_SOURCE_DIR}/tools/bench/survey.py --faces 100
    --program $<TARGET_FILE:rayface_cli>)
