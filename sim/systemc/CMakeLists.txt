find_package(PkgConfig REQUIRED)
pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET GLOBAL systemc)

add_library(systolix_systemc
  accelerator.cpp
  host.cpp
)
target_link_libraries(systolix_systemc PUBLIC systolix_rtl_sim PkgConfig::SystemC)
# Debian's library is built as C++17, and links only with code that claims the same.
target_compile_definitions(systolix_systemc PUBLIC SC_CPLUSPLUS=201703L)

add_library(systolix_systemc_engine MODULE engine.cpp)
target_link_libraries(systolix_systemc_engine PRIVATE systolix_systemc)
set_target_properties(systolix_systemc_engine PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
)
