find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET GLOBAL libexif)
find_package(yaml-cpp REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

add_library(systolix_api
  choices.cpp
  compile.cpp
  compile_to_files.cpp
  explore.cpp
  export.cpp
  inspect.cpp
  load.cpp
  run.cpp
  spelling.cpp
  sweep.cpp
  synthesize.cpp
  verify.cpp
  samples/decode_bmp.cpp
  samples/decode_jpeg.cpp
  samples/decode_png.cpp
  samples/image.cpp
  samples/image_file.cpp
  samples/inputs.cpp
  samples/label_file.cpp
  samples/labels.cpp
  samples/orientation.cpp
  samples/pixel_scale.cpp
  samples/sample_file.cpp
  samples/samples.cpp
  samples/stored_image.cpp
)
target_link_libraries(systolix_api
  PUBLIC systolix_export systolix_reports
  PRIVATE systolix_backend JPEG::JPEG PkgConfig::exif PkgConfig::stb PNG::PNG yaml-cpp
)

# The examples build here under the names that an installed copy has.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/include)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/include/systolix SYMBOLIC)
target_include_directories(systolix_api INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/include)
add_library(systolix::systolix ALIAS systolix_api)
add_library(systolix::systemc ALIAS systolix_systemc)
