add_library(systolix_isa_sim
  array.cpp
  compute_engine.cpp
  device.cpp
  lane_registers.cpp
  output_stage.cpp
  rules.cpp
  source.cpp
  vector_lanes.cpp
  weight_stream.cpp
)
target_link_libraries(systolix_isa_sim PUBLIC systolix_runtime)
# For the pragma in lanes.h; it needs no library.
target_compile_options(systolix_isa_sim PRIVATE -fopenmp-simd)
