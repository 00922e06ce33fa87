add_library(systolix_runtime
  board.cpp
  driver/systolix_driver.c
  runner.cpp
)
target_link_libraries(systolix_runtime PUBLIC systolix_kernels)
# A simulated board reports failures by exceptions, which pass through the driver.
set_source_files_properties(driver/systolix_driver.c PROPERTIES
  COMPILE_OPTIONS "-std=c99;-pedantic;-Wconversion;-fexceptions"
)
