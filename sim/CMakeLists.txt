add_subdirectory(rtl)
add_subdirectory(systemc)

add_library(systolix_sim
  hang.cpp
  isa/array.cpp
  isa/compute_engine.cpp
  isa/device.cpp
  isa/output_stage.cpp
  isa/rules.cpp
  isa/source.cpp
  isa/vector_lanes.cpp
  isa/weight_stream.cpp
  probes.cpp
  random/builder.cpp
  random/elementwise.cpp
  random/graph.cpp
  random/moves.cpp
  random/target.cpp
  random/windows.cpp
  recorded_device.cpp
  profile.cpp
  reference.cpp
  rtl_device.cpp
  timing.cpp
)
target_link_libraries(systolix_sim PUBLIC systolix_kernels systolix_rtl_sim)
# For the pragma in isa/lanes.h; it needs no library.
target_compile_options(systolix_sim PRIVATE -fopenmp-simd)
target_compile_definitions(systolix_sim PRIVATE
  SYSTOLIX_SYSTEMC_ENGINE="$<TARGET_FILE_NAME:systolix_systemc_engine>"
)
