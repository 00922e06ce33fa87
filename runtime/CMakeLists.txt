add_library(systolix_runtime
  arguments.cpp
  board.cpp
  driver/systolix_driver.c
  driver/systolix_model.c
  feeds.cpp
  npy.cpp
  npy_header.cpp
  ports.cpp
  reference.cpp
  runner.cpp
)
find_package(yaml-cpp REQUIRED)
target_link_libraries(systolix_runtime PUBLIC systolix_kernels systolix_program PRIVATE yaml-cpp)

# What only `systolix export c` hands out. Nothing links it; it is built for the warnings.
add_library(systolix_exported OBJECT
  driver/main.c
  driver/ports/bare_metal.c
  driver/ports/uio.c
  host/host_step.cpp
)
target_include_directories(systolix_exported PRIVATE driver)
target_compile_definitions(systolix_exported PRIVATE
  SYSTOLIX_COHERENT SYSTOLIX_MEMORY_BYTES=4096 SYSTOLIX_REGISTERS=0x43c00000
)

# A simulated board reports failures by exceptions, which pass through the driver.
foreach(target systolix_runtime systolix_exported)
  set_target_properties(${target} PROPERTIES C_EXTENSIONS OFF)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C>:-pedantic;-Wconversion;-fexceptions>"
  )
endforeach()
