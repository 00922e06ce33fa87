find_package(Catch2 REQUIRED)
find_package(hwy REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

add_executable(systolix_tests
  api/image_test.cpp
  api/jobs_test.cpp
  api/labels_test.cpp
  backend/converted_models_test.cpp
  backend/large_models_test.cpp
  backend/mappings_test.cpp
  backend/operators_test.cpp
  backend/public_models_test.cpp
  backend/stages_test.cpp
  backend/synchronizer_test.cpp
  backend/wide_lanes_test.cpp
  cli/commands_test.cpp
  cli/example_test.cpp
  cli/export_test.cpp
  cli/estimate_test.cpp
  cli/explore_test.cpp
  cli/host_work_test.cpp
  cli/interruption_test.cpp
  cli/lost_work_test.cpp
  cli/run_test.cpp
  cli/shell.cpp
  cli/stored_programs_test.cpp
  cli/verify_test.cpp
  core/file_test.cpp
  core/graph_format_test.cpp
  core/isa_test.cpp
  core/outputs_test.cpp
  core/program_test.cpp
  core/quantized_test.cpp
  core/target_test.cpp
  frontend/import_test.cpp
  frontend/metadata_test.cpp
  frontend/passes_test.cpp
  frontend/public_models_test.cpp
  frontend/simplify_test.cpp
  frontend/synthetic_test.cpp
  kernels/dot_product_test.cpp
  kernels/evaluate_test.cpp
  kernels/move_test.cpp
  layout_test.cpp
  reports/host_work_test.cpp
  reports/table_test.cpp
  rtl/registers_test.cpp
  runtime/driver_test.cpp
  runtime/npy_test.cpp
  runtime/ports_test.cpp
  runtime/reference_test.cpp
  runtime/runner_test.cpp
  scheduler/cost_model_test.cpp
  scheduler/lane_functions_test.cpp
  scheduler/linear_sum_test.cpp
  scheduler/passes_test.cpp
  scheduler/planning_test.cpp
  scheduler/unknown_operators_test.cpp
  scheduler/verifiers_test.cpp
  sim/axi_memory_test.cpp
  sim/build_cache_test.cpp
  sim/hang_test.cpp
  sim/instructions_test.cpp
  sim/profile_test.cpp
  sim/random_instructions_test.cpp
  sim/rtl_device_test.cpp
  sim/session_test.cpp
  sim/wide_instructions_test.cpp
  support/by_hand.cpp
  support/engines.cpp
  support/fixtures.cpp
  support/hand_program.cpp
  support/ir_text.cpp
  support/main.cpp
  support/mirror_program.cpp
  support/public_models.cpp
  support/random_program.cpp
  support/test.cpp
  synth/netlist_test.cpp
  synth/resource_model_test.cpp
  synth/synth_test.cpp
  verify/bands_test.cpp
  verify/compare_test.cpp
  verify/memory_test.cpp
  verify/random_graphs_test.cpp
)
target_link_libraries(systolix_tests PRIVATE
  Catch2::Catch2
  hwy::hwy
  JPEG::JPEG
  nlohmann_json::nlohmann_json
  PkgConfig::stb
  systolix_api
  systolix_backend
  systolix_frontend
  systolix_isa_description
  systolix_scheduler
  ZLIB::ZLIB
)
add_dependencies(systolix_tests systolix systemc_platform)
target_compile_definitions(systolix_tests PRIVATE
  SYSTOLIX_CATCH_VERSION=${Catch2_VERSION_MAJOR}
  SYSTOLIX_COMMAND="$<TARGET_FILE:systolix>"
  SYSTOLIX_PLATFORM="$<TARGET_FILE:systemc_platform>"
  SYSTOLIX_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
)
# Catch2's macros are slow to optimise, and the time of a test is spent in the libraries.
target_compile_options(systolix_tests PRIVATE -O0)

include(Catch)
catch_discover_tests(systolix_tests PROPERTIES SKIP_REGULAR_EXPRESSION "skipped:")
# Tests tagged [.large] take a few seconds. Work that turned quadratic would hang them.
catch_discover_tests(systolix_tests TEST_SPEC "[large]" PROPERTIES LABELS large TIMEOUT 300)
# Tests tagged [.full] or [.lint] get that label, by which scripts/test and scripts/lint choose.
foreach(label full lint)
  catch_discover_tests(systolix_tests TEST_SPEC "[${label}]"
    PROPERTIES LABELS ${label} TIMEOUT 3600 SKIP_REGULAR_EXPRESSION "skipped:")
endforeach()

add_test(NAME "the files generated from core/isa/isa.yaml are up to date"
  COMMAND isa_generator check ${PROJECT_SOURCE_DIR})
add_test(NAME "the operator page is up to date" COMMAND operator_page check ${PROJECT_SOURCE_DIR})

add_executable(convolution_page docs/convolution_page.cpp)
target_link_libraries(convolution_page PRIVATE systolix_api systolix_generated_files)
add_custom_target(regenerate-convolution convolution_page write ${PROJECT_SOURCE_DIR} VERBATIM)
add_test(NAME "the page on one convolution is up to date"
  COMMAND convolution_page check ${PROJECT_SOURCE_DIR})

# SystemC brings its own main(), so this test is a program of its own.
add_executable(systemc_module_test sim/systemc_module_test.cpp support/mirror_program.cpp)
target_link_libraries(systemc_module_test PRIVATE systolix_systemc)
add_test(NAME "the SystemC module keeps its ports' promises" COMMAND systemc_module_test)
set_tests_properties("the SystemC module keeps its ports' promises"
  PROPERTIES ENVIRONMENT SYSTOLIX_ASSERT=1 TIMEOUT 600)

# The bus against peers that others wrote. `scripts/test --full` installs them.
foreach(options "--target=tiny" "--target=ecp5;--set=axi_bits=128;--max-burst=32")
  list(JOIN options " " name)
  add_test(NAME "exported C runs between cocotbext-axi's models with ${name}"
    COMMAND ${PROJECT_BINARY_DIR}/venv/bin/python ${CMAKE_CURRENT_SOURCE_DIR}/bus/run.py
            $<TARGET_FILE:systolix> ${PROJECT_SOURCE_DIR}/examples/shapes/shapes.tflite ${options})
  set_tests_properties("exported C runs between cocotbext-axi's models with ${name}"
    PROPERTIES LABELS full TIMEOUT 900)
endforeach()

# Proofs with SymbiYosys and Z3, which `scripts/test --full` installs too.
foreach(block fifo token_counter burst_splitter arbiter lite_port)
  set(name "proof: the ${block} keeps its contract, and each planted fault breaks it")
  add_test(NAME ${name}
    COMMAND ${PROJECT_BINARY_DIR}/venv/bin/python ${CMAKE_CURRENT_SOURCE_DIR}/formal/prove.py ${block})
  set_tests_properties(${name} PROPERTIES LABELS full TIMEOUT 1800)
endforeach()

# A program without the sanitizers cannot load a library that has them.
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  foreach(route cmake deb wheel git)
    add_test(NAME "an installation by ${route} runs a model on the RTL"
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/check ${route} ${PROJECT_BINARY_DIR})
    set_tests_properties("an installation by ${route} runs a model on the RTL"
      PROPERTIES LABELS $<$<NOT:$<STREQUAL:${route},cmake>>:full>)
  endforeach()
endif()

if(SYSTOLIX_PYTHON)
  add_library(rtl_board MODULE python/rtl_board.cpp)
  target_link_libraries(rtl_board PRIVATE systolix_rtl_sim)
  set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/bench
    SYSTOLIX_RTL_BOARD=$<TARGET_FILE:rtl_board>)
  foreach(part bench jobs lite package pynq)
    add_test(NAME "Python: ${part}" COMMAND ${Python_EXECUTABLE} -m pytest -p no:cacheprovider
      ${CMAKE_CURRENT_SOURCE_DIR}/python/test_${part}.py)
    set_tests_properties("Python: ${part}" PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
  endforeach()
endif()
