find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

add_library(systolix_api
  compile.cpp
  samples/image.cpp
  samples/inputs.cpp
  samples/labels.cpp
  samples/samples.cpp
)
target_link_libraries(systolix_api
  PUBLIC systolix_export systolix_frontend systolix_synth systolix_verify
  PRIVATE systolix_backend PkgConfig::stb
)

# The examples build here under the names that an installed copy has.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/include)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/include/systolix SYMBOLIC)
target_include_directories(systolix_api INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/include)
add_library(systolix::systolix ALIAS systolix_api)
add_library(systolix::systemc ALIAS systolix_systemc)
