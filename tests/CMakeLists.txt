find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(rayface_tests)
target_include_directories(rayface_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(rayface_tests PRIVATE RAYFACE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(rayface_tests PRIVATE rayface rayface_internals GTest::gmock GTest::gtest_main)
gtest_discover_tests(rayface_tests DISCOVERY_MODE PRE_TEST)

add_subdirectory(read)
add_subdirectory(polygon)
add_subdirectory(table)
add_subdirectory(write)
add_subdirectory(cli)
