cmake_minimum_required(VERSION 3.16)
project(list_and_build LANGUAGES CXX)

find_package(clgo REQUIRED)
add_executable(list_and_build main.cpp)
target_link_libraries(list_and_build PRIVATE clgo::clgo)
