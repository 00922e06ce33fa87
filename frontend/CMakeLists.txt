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
  read_tensor.cpp
)
systolix_add_schema(systolix_frontend tflite.fbs)
target_link_libraries(systolix_frontend PUBLIC systolix_kernels)
