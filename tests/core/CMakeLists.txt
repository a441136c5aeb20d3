find_package(GTest REQUIRED)

add_library(null_driver MODULE ../driver/null/null.cpp)
target_compile_features(null_driver PRIVATE cxx_std_17)
file(GENERATE OUTPUT null_icd/null.icd CONTENT "$<TARGET_FILE:null_driver>\n")

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp ../driver/spy/*.cpp)
add_executable(core_test ${tests})
set_target_properties(core_test PROPERTIES ENABLE_EXPORTS ON UNITY_BUILD ON)
target_compile_options(core_test PRIVATE -Wall -Wextra)
target_link_libraries(core_test PRIVATE clgo GTest::gtest GTest::gtest_main ${CMAKE_DL_LIBS})
add_dependencies(core_test null_driver)

# PoCL leaks by itself, so leaks are checked against the null driver, which runs no kernels.
add_test(NAME real_driver COMMAND core_test)
add_test(NAME real_driver_with_pinning COMMAND core_test --gtest_filter=Transfer*)
add_test(NAME null_driver COMMAND core_test --gtest_filter=-Real*)
set_tests_properties(real_driver PROPERTIES
  ENVIRONMENT "ASAN_OPTIONS=detect_leaks=0;TSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/tsan.supp")
set_tests_properties(real_driver_with_pinning PROPERTIES
  ENVIRONMENT "ASAN_OPTIONS=detect_leaks=0;SPY_PRETEND=discrete")
set_tests_properties(null_driver PROPERTIES
  ENVIRONMENT OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/null_icd)
