add_library(systolix_timing
  profile.cpp
  timing.cpp
)
target_link_libraries(systolix_timing PUBLIC systolix_runtime)
