add_library(systolix_backend
  compile.cpp
  layer_reports.cpp
  segment_builder.cpp
  synchronizer.cpp
  weight_packer.cpp
)
target_link_libraries(systolix_backend PUBLIC systolix_core PRIVATE systolix_frontend systolix_scheduler)
