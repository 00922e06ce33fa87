add_library(systolix_frontend
  boundary.cpp
  decode.cpp
  decode_arithmetic.cpp
  decode_move.cpp
  densify.cpp
  describe.cpp
  edit.cpp
  import.cpp
  model_bytes.cpp
  model_file.cpp
  obstacle.cpp
  padding.cpp
  passes/add_n_to_sum.cpp
  passes/compose_moves.cpp
  passes/depthwise_to_convolution.cpp
  passes/fold_constants.cpp
  passes/fold_padding.cpp
  passes/form_lookups.cpp
  passes/image_view.cpp
  passes/matmul_to_fully_connected.cpp
  passes/remove_dead_code.cpp
  passes/requantize_add_n.cpp
  passes/restore_dilation.cpp
  passes/separate_rescaling.cpp
  passes/simplify_reshapes.cpp
  read_tensor.cpp
  simplify.cpp
  synthetic/builder.cpp
  synthetic/layer_list.cpp
  synthetic/topology.cpp
)
systolix_add_schema(systolix_frontend tflite.fbs)
target_link_libraries(systolix_frontend PUBLIC systolix_kernels)

find_library(CSV_LIBRARY csv REQUIRED)
target_link_libraries(systolix_frontend PRIVATE yaml-cpp ${CSV_LIBRARY})
