function(embed_sources function)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DOUTPUT=${output} "-DFILES=${ARGN}"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS embed.cmake ${ARGN}
    VERBATIM
  )
  target_sources(systolix_rtl_sim PRIVATE ${output})
endfunction()

add_library(systolix_rtl_sim
  axi_checker.cpp
  axi_memory.cpp
  build_cache.cpp
  options.cpp
  process.cpp
  region_storage.cpp
  sources.cpp
  testbench.cpp
  verilate.cpp
)
target_link_libraries(systolix_rtl_sim PUBLIC systolix_runtime ${CMAKE_DL_LIBS})

file(GLOB rtl_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rtl/[a-z]*.sv)
embed_sources(embedded_rtl ${rtl_files})
embed_sources(embedded_verilator_glue
  ${CMAKE_CURRENT_SOURCE_DIR}/pins.h
  ${CMAKE_CURRENT_SOURCE_DIR}/verilated_core.cpp
)
