add_library(systolix_ir
  graph.cpp
  graph_format.cpp
  graph_text.cpp
  move_shapes.cpp
  op_kind.cpp
  options_codec.cpp
  pixel_range.cpp
  quantized.cpp
  shapes.cpp
  subgraph.cpp
  value.cpp
  verify.cpp
)
systolix_add_schema(systolix_ir graph_format.fbs)
target_link_libraries(systolix_ir PUBLIC systolix_support)
