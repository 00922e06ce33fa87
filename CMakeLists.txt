cmake_minimum_required(VERSION 3.22)
project(systolix VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Compiler from quantized TFLite models to an int8 systolic array")

option(SYSTOLIX_WERROR "Treat compiler warnings as errors" OFF)
option(SYSTOLIX_PYTHON "Build the Python package, which needs python/requirements.txt" OFF)
option(SYSTOLIX_FUZZ "Build the libFuzzer programs; see the preset 'fuzz'" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The SystemC engine is a plug-in, which links the same libraries as the command.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)
set(CMAKE_BUILD_RPATH ${PROJECT_BINARY_DIR})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# A fused multiply-add would change the float formulas that must match TFLite bit for bit.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off $<$<BOOL:${SYSTOLIX_WERROR}>:-Werror>)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})

find_package(fmt REQUIRED)
include(cmake/embed.cmake)
include(cmake/schema.cmake)

# Each folder is one library and uses only those above it.
add_subdirectory(core)
add_subdirectory(kernels)
add_subdirectory(frontend)
add_subdirectory(scheduler)
add_subdirectory(backend)
add_subdirectory(runtime)
add_subdirectory(sim)
add_subdirectory(synth)
add_subdirectory(api)
add_subdirectory(cli)
if(SYSTOLIX_PYTHON)
  add_subdirectory(python)
endif()
add_subdirectory(examples)

if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
if(SYSTOLIX_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
