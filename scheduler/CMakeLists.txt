add_library(systolix_scheduler
  emit_operations.cpp
  layer.cpp
  layers/channelwise.cpp
  layers/convolution.cpp
  layers/elementwise.cpp
  layers/pool.cpp
  layers/resize.cpp
  layers/windowed.cpp
  lowering/builder.cpp
  lowering/elide_copies.cpp
  lowering/fuse_lookups.cpp
  lowering/gather_rows.cpp
  lowering/keep_outputs_on_chip.cpp
  lowering/linear_sum.cpp
  lowering/lower.cpp
  lowering/lower_binary.cpp
  lowering/lower_move.cpp
  lowering/lower_product.cpp
  lowering/lower_window.cpp
  lowering/order_branches.cpp
  lowering/permute_on_array.cpp
  lowering/scaling.cpp
  nest.cpp
  network.cpp
  placement.cpp
  planning/allocator.cpp
  planning/byte_set.cpp
  planning/cost_model.cpp
  planning/divider.cpp
  planning/gaps.cpp
  planning/live_residents.cpp
  planning/planner.cpp
  planning/residency.cpp
  planning/room.cpp
  planning/search.cpp
  planning/search_stripes.cpp
  planning/search_chunks.cpp
  planning/staging.cpp
  schedule.cpp
  text/network_text.cpp
  text/operations_text.cpp
  text/plan_text.cpp
  verifiers/verify_network.cpp
  verifiers/verify_operations.cpp
  verifiers/verify_schedule.cpp
)
target_link_libraries(systolix_scheduler PUBLIC systolix_kernels systolix_program)

add_executable(operator_page operator_page.cpp)
target_link_libraries(operator_page PRIVATE systolix_generated_files systolix_scheduler)
add_custom_target(regenerate-operators operator_page write ${PROJECT_SOURCE_DIR} VERBATIM)
