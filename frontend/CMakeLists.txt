add_library(systolix_frontend
  edit.cpp
  load.cpp
  padding.cpp
  passes/add_n_to_sum.cpp
  passes/compose_moves.cpp
  passes/depthwise_to_convolution.cpp
  passes/fold_constants.cpp
  passes/fold_padding.cpp
  passes/form_lookups.cpp
  passes/image_view.cpp
  passes/mask_to_bounds.cpp
  passes/matmul_to_fully_connected.cpp
  passes/remove_dead_code.cpp
  passes/requantize_add_n.cpp
  passes/restore_dilation.cpp
  passes/separate_rescaling.cpp
  passes/simplify.cpp
  passes/simplify_reshapes.cpp
  synthetic/builder.cpp
  synthetic/layer_list.cpp
  synthetic/spread.cpp
  synthetic/topology.cpp
  synthetic/transformer.cpp
  tflite/boundary.cpp
  tflite/decode.cpp
  tflite/decode_arithmetic.cpp
  tflite/decode_move.cpp
  tflite/densify.cpp
  tflite/describe.cpp
  tflite/import.cpp
  tflite/metadata.cpp
  tflite/model_bytes.cpp
  tflite/model_file.cpp
  tflite/obstacle.cpp
  tflite/quantized_work.cpp
  tflite/read_tensor.cpp
)
systolix_add_schema(systolix_frontend tflite/metadata.fbs)
systolix_add_schema(systolix_frontend tflite/tflite.fbs)
target_link_libraries(systolix_frontend PUBLIC systolix_kernels systolix_program)

find_package(yaml-cpp REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
target_link_libraries(systolix_frontend PRIVATE yaml-cpp ${CSV_LIBRARY})
