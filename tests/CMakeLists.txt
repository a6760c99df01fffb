include(GoogleTest)

add_executable(rayface_tests)
target_include_directories(rayface_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# With the checkout's path in one file alone, a compiler cache serves the others to every checkout.
set_source_files_properties(support/files.cpp
  PROPERTIES COMPILE_DEFINITIONS RAYFACE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(rayface_tests PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=>)
# GoogleTest takes twice as long to compile at -O3, and the work under test is in the library.
target_compile_options(rayface_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
target_link_libraries(rayface_tests PRIVATE rayface rayface_internals GTest::gmock GTest::gtest_main)
# glibc counts the freed blocks in each thread's cache as in use, which the leak tests would take for
# growth.
gtest_discover_tests(rayface_tests DISCOVERY_MODE PRE_TEST
  PROPERTIES ENVIRONMENT GLIBC_TUNABLES=glibc.malloc.tcache_count=0)

add_test(NAME Layers.IncludeOneAnotherOneWay COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers)
add_test(NAME Setup.CompilesForTheCardsPresent
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/package/architectures.cmake)

add_subdirectory(support)
add_subdirectory(backend)
add_subdirectory(mesh)
add_subdirectory(scene)
add_subdirectory(trace)
add_subdirectory(query)
add_subdirectory(recorded)
add_subdirectory(solve)
add_subdirectory(contact)
add_subdirectory(check)
add_subdirectory(picture)
add_subdirectory(io)
add_subdirectory(endurance)
add_subdirectory(cli)
add_subdirectory(bench)
if(RAYFACE_PYTHON)
  add_subdirectory(python)
endif()
# The manual's examples use the Python package and the shared library.
if(RAYFACE_PYTHON AND RAYFACE_INSTALL)
  add_subdirectory(docs)
endif()
