find_package(fmt REQUIRED)

add_library(systolix_core
  error.cpp
  file.cpp
  graph.cpp
  op_kind.cpp
  quantized.cpp
  value.cpp
)
target_link_libraries(systolix_core PUBLIC fmt::fmt)
