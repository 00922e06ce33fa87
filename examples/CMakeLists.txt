# Builds by itself against an installed Systolix: cmake -S examples -B out && cmake --build out
cmake_minimum_required(VERSION 3.22)
project(systolix_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(systolix 0.1 REQUIRED COMPONENTS systemc)
endif()

add_executable(compile_and_run cpp/compile_and_run.cpp)
target_link_libraries(compile_and_run PRIVATE systolix::systolix)

add_executable(systemc_platform systemc/platform.cpp)
target_link_libraries(systemc_platform PRIVATE systolix::systolix systolix::systemc)
