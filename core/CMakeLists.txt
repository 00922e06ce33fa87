find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)

add_library(systolix_core
  error.cpp
  file.cpp
  graph.cpp
  graph_format.cpp
  isa_codec.cpp
  move_shapes.cpp
  op_kind.cpp
  quantized.cpp
  shapes.cpp
  subgraph.cpp
  value.cpp
  verify.cpp
)
systolix_add_schema(systolix_core graph_format.fbs)
target_link_libraries(systolix_core PUBLIC fmt::fmt)

add_subdirectory(isa_generator)
