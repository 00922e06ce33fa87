add_library(systolix_export
  boards.cpp
  c.cpp
  host_steps.cpp
  rtl.cpp
  source_text.cpp
  testbench.cpp
)
target_link_libraries(systolix_export PUBLIC systolix_isa_sim systolix_synth)
set_source_files_properties(rtl.cpp PROPERTIES
  COMPILE_DEFINITIONS SYSTOLIX_VERSION="${PROJECT_VERSION}"
)

systolix_embed(systolix_export embedded_templates ${CMAKE_CURRENT_SOURCE_DIR}/templates
  Makefile
  c_readme.md
  pynq_z2.tcl
  rtl_readme.md
  sx_tb.sv
  sx_tb_memory.sv
  systolix.core
  systolix_top.v
  testbench_readme.md
)

set(driver ${PROJECT_SOURCE_DIR}/runtime/driver)
file(GLOB_RECURSE driver_files CONFIGURE_DEPENDS RELATIVE ${driver} ${driver}/[a-z]*.[ch])
systolix_embed(systolix_export embedded_driver ${driver} ${driver_files})

# The kernels, and the parts of core that they need.
set(patterns kernels/[a-z]*.h kernels/[a-z]*.cpp runtime/host/[a-z]*.h runtime/host/[a-z]*.cpp
             runtime/host/*/[a-z]*.h core/ir/limits.h core/ir/options.h
             core/support/arithmetic.h core/support/error.h core/support/error.cpp)
foreach(name graph move_shapes op_kind options_codec quantized shapes value)
  list(APPEND patterns core/ir/${name}.h core/ir/${name}.cpp)
endforeach()
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB host_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
systolix_embed(systolix_export embedded_host_library ${PROJECT_SOURCE_DIR} ${host_files})
