find_package(hwy REQUIRED)

add_library(systolix_kernels
  axis_map.cpp
  binary.cpp
  block_copy.cpp
  dot_product.cpp
  elements.cpp
  evaluate.cpp
  fixed_point.cpp
  generate.cpp
  move.cpp
  normalize.cpp
  pool.cpp
  product.cpp
  reduce.cpp
  resize.cpp
  unary.cpp
)
target_link_libraries(systolix_kernels PUBLIC systolix_ir PRIVATE hwy::hwy)
