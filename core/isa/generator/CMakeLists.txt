# The generated files are committed, so that users of the RTL or the driver need no generator. It
# links nothing that includes them, so that it builds while they are stale.
add_library(systolix_isa_description description.cpp)
target_link_libraries(systolix_isa_description PRIVATE yaml-cpp)

add_executable(isa_generator
  emit_c.cpp
  emit_cpp.cpp
  emit_markdown.cpp
  emit_systemverilog.cpp
  main.cpp
)
target_link_libraries(isa_generator PRIVATE systolix_isa_description systolix_generated_files)
target_compile_options(systolix_isa_description PRIVATE -O0)
target_compile_options(isa_generator PRIVATE -O0)

add_custom_target(regenerate-isa isa_generator write ${PROJECT_SOURCE_DIR} VERBATIM)
