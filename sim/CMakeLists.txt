add_library(systolix_sim
  reference.cpp
)
target_link_libraries(systolix_sim PUBLIC systolix_kernels)
