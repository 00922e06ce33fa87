find_package(yaml-cpp REQUIRED)

add_library(systolix_isa
  codec.cpp
  footprint.cpp
  hazards.cpp
  target.cpp
  target_file.cpp
  target_keys.cpp
  text.cpp
)
target_link_libraries(systolix_isa PUBLIC systolix_support PRIVATE yaml-cpp)

# The presets are built in, as the initializers of an array in target_file.cpp.
set(presets "")
foreach(name default zynq7020 ecp5 tiny large)
  set(path ${PROJECT_SOURCE_DIR}/targets/${name}.yaml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} yaml)
  string(APPEND presets "{\"${name}\", R\"yaml(${yaml})yaml\"},\n")
endforeach()
file(CONFIGURE OUTPUT presets.inc CONTENT "@presets@" @ONLY)

add_subdirectory(generator)
