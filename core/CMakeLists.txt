find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)

add_library(systolix_core
  assemble.cpp
  disassemble.cpp
  error.cpp
  file.cpp
  footprint.cpp
  graph.cpp
  graph_format.cpp
  hazards.cpp
  isa_codec.cpp
  isa_text.cpp
  move_shapes.cpp
  op_kind.cpp
  options_codec.cpp
  program.cpp
  program_check.cpp
  program_file.cpp
  program_tables.cpp
  quantized.cpp
  shapes.cpp
  subgraph.cpp
  target.cpp
  target_file.cpp
  target_keys.cpp
  text.cpp
  text_line.cpp
  temporary_folder.cpp
  value.cpp
  verify.cpp
  yaml.cpp
)
systolix_add_schema(systolix_core graph_format.fbs)
systolix_add_schema(systolix_core program_file.fbs)
target_link_libraries(systolix_core PUBLIC fmt::fmt PRIVATE yaml-cpp ZLIB::ZLIB)

# The presets are built in, as the initializers of an array in target_file.cpp.
set(presets "")
foreach(name default zynq7020 ecp5 tiny large)
  set(path ${PROJECT_SOURCE_DIR}/targets/${name}.yaml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} yaml)
  string(APPEND presets "{\"${name}\", R\"yaml(${yaml})yaml\"},\n")
endforeach()
file(CONFIGURE OUTPUT presets.inc CONTENT "@presets@" @ONLY)

add_subdirectory(isa_generator)
