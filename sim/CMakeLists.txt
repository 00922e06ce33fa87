add_subdirectory(rtl)
add_subdirectory(systemc)

add_library(systolix_sim
  reference.cpp
  rtl_device.cpp
)
target_link_libraries(systolix_sim PUBLIC systolix_kernels systolix_rtl_sim)
target_compile_definitions(systolix_sim PRIVATE
  SYSTOLIX_SYSTEMC_ENGINE="$<TARGET_FILE_NAME:systolix_systemc_engine>"
)
