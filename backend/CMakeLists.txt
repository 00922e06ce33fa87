add_library(systolix_backend
  build_program.cpp
  instructions.cpp
  layer_reports.cpp
  segment_builder.cpp
  synchronizer.cpp
  weight_packer.cpp
)
target_link_libraries(systolix_backend PUBLIC systolix_scheduler)
