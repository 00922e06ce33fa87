find_package(nlohmann_json REQUIRED)

add_library(systolix_synth
  fit.cpp
  nextpnr.cpp
  part.cpp
  resource_model.cpp
  tools.cpp
  yosys.cpp
)
target_link_libraries(systolix_synth PUBLIC systolix_rtl_sim PRIVATE nlohmann_json::nlohmann_json)

# The JSON library is slow to optimise, and the time goes to the tools.
target_compile_options(systolix_synth PRIVATE -O1)
