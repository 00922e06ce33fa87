# One libFuzzer program for each reader of users' files. scripts/fuzz builds and runs them.
find_package(ZLIB REQUIRED)

add_library(fuzz_trust trust.cpp)
target_link_libraries(fuzz_trust PUBLIC systolix_api)

# Only the readers compare the input's bytes, and tracing the others' comparisons is slow.
foreach(library systolix_backend systolix_scheduler systolix_isa_sim systolix_timing)
  target_compile_options(${library} PRIVATE -fno-sanitize-coverage=trace-cmp)
endforeach()

function(add_fuzzer name)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

add_fuzzer(assembly fuzz_trust)
add_fuzzer(image systolix_api)
add_fuzzer(labels systolix_api)
add_fuzzer(layers fuzz_trust)
add_fuzzer(model fuzz_trust)
add_fuzzer(npy systolix_runtime)
add_fuzzer(program fuzz_trust ZLIB::ZLIB)
add_fuzzer(target systolix_isa)
add_fuzzer(topology fuzz_trust)
