add_subdirectory(support)
add_subdirectory(ir)
add_subdirectory(isa)
add_subdirectory(program)
