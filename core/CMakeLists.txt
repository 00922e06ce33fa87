find_package(fmt REQUIRED)
find_package(yaml-cpp REQUIRED)

add_library(systolix_core
  error.cpp
  file.cpp
  graph.cpp
  isa_codec.cpp
  op_kind.cpp
  quantized.cpp
  value.cpp
)
target_link_libraries(systolix_core PUBLIC fmt::fmt)

add_subdirectory(isa_generator)
