# One libFuzzer program for each reader of users' files. scripts/fuzz builds and runs them.
function(add_fuzzer name library)
  add_executable(fuzz_${name} ${name}.cpp ${ARGN})
  target_link_libraries(fuzz_${name} PRIVATE ${library})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

add_fuzzer(model systolix_frontend)
add_fuzzer(program systolix_core)
add_fuzzer(target systolix_core)
# The reader alone, since the rest of the command's library takes long to build.
add_fuzzer(npy systolix_core ${PROJECT_SOURCE_DIR}/cli/npy.cpp)

find_package(xtensor REQUIRED)
find_package(ZLIB REQUIRED)
target_link_libraries(fuzz_npy PRIVATE xtensor)
target_link_libraries(fuzz_program PRIVATE ZLIB::ZLIB)
