find_package(ZLIB REQUIRED)

add_library(systolix_program
  assemble.cpp
  disassemble.cpp
  probes.cpp
  program.cpp
  program_check.cpp
  program_file.cpp
  program_tables.cpp
)
systolix_add_schema(systolix_program program_file.fbs)
target_link_libraries(systolix_program PUBLIC systolix_ir systolix_isa PRIVATE ZLIB::ZLIB)
