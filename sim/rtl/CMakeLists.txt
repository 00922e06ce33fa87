add_library(systolix_rtl_sim
  axi_checker.cpp
  axi_memory.cpp
  build_cache.cpp
  device.cpp
  hang.cpp
  options.cpp
  recorded_device.cpp
  region_storage.cpp
  sources.cpp
  testbench.cpp
  verilate.cpp
)
target_link_libraries(systolix_rtl_sim PUBLIC systolix_timing ${CMAKE_DL_LIBS})
target_compile_definitions(systolix_rtl_sim PRIVATE
  SYSTOLIX_SYSTEMC_ENGINE="$<TARGET_FILE_NAME:systolix_systemc_engine>"
)

set(rtl_folder ${PROJECT_SOURCE_DIR}/rtl)
file(GLOB rtl_files CONFIGURE_DEPENDS RELATIVE ${rtl_folder} ${rtl_folder}/[a-z]*.sv)
systolix_embed(systolix_rtl_sim embedded_rtl ${rtl_folder} ${rtl_files})
systolix_embed(systolix_rtl_sim embedded_verilator_glue ${CMAKE_CURRENT_SOURCE_DIR}
  pins.h
  sx_monitor.sv
  verilated_core.cpp
)
