cmake_minimum_required(VERSION 3.16)
project(clgo VERSION 0.1.0 LANGUAGES CXX)

option(CLGO_BUILD_TESTS "Build the tests" OFF)
set(CLGO_SANITIZE "" CACHE STRING "A value for -fsanitize, such as address,undefined")

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
find_package(Threads REQUIRED)

if(CLGO_SANITIZE)
  add_compile_options(-fsanitize=${CLGO_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${CLGO_SANITIZE})
endif()

if(CLGO_BUILD_TESTS)
  set(sources csupport/core.cpp) # all in one unit, which compiles in a third of the time
else()
  file(GLOB sources CONFIGURE_DEPENDS csupport/src/*.cpp)
endif()
add_library(clgo STATIC ${sources})
add_library(clgo::clgo ALIAS clgo)
set_target_properties(clgo PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(clgo PUBLIC cxx_std_17)
target_compile_options(clgo PRIVATE -Wall -Wextra)
target_include_directories(clgo PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/csupport>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/clgo>)
target_link_libraries(clgo PRIVATE ${CMAKE_THREAD_LIBS_INIT} ${CMAKE_DL_LIBS})

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/clgo)
install(TARGETS clgo EXPORT clgo)
install(FILES csupport/clgo.hpp csupport/entry_points.h csupport/opencl.h
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clgo)
install(EXPORT clgo NAMESPACE clgo:: FILE clgoConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(clgoConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/clgoConfigVersion.cmake DESTINATION ${package_dir})

if(CLGO_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests/core)
endif()
