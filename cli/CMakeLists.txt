find_package(CLI11 REQUIRED)

add_executable(systolix
  arguments.cpp
  commands.cpp
  main.cpp
  progress_bar.cpp
  repeat.cpp
  values.cpp
)
target_link_libraries(systolix PRIVATE systolix_api CLI11::CLI11)
target_compile_definitions(systolix PRIVATE SYSTOLIX_VERSION="${PROJECT_VERSION}")
set_target_properties(systolix PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(systolix systolix_systemc_engine)

# Nothing here takes time to run, and CLI11 is slow to optimise.
target_compile_options(systolix PRIVATE -O1)
