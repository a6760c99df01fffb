target_sources(rayface_tests PRIVATE accuracy_test.cpp closure_test.cpp matrix_test.cpp reproducibility_test.cpp)
