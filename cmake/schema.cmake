find_program(FLATC flatc REQUIRED)
find_path(FLATBUFFERS_INCLUDE_DIR flatbuffers/flatbuffers.h REQUIRED)

# Lets `target` include "FOLDER/NAME_generated.h", made from FOLDER/NAME.fbs.
function(systolix_add_schema target schema)
  string(REPLACE .fbs _generated.h header ${schema})
  set(header ${CMAKE_CURRENT_BINARY_DIR}/${header})
  cmake_path(GET header PARENT_PATH folder)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${FLATC} --cpp --scoped-enums --no-warnings -o ${folder}
            ${CMAKE_CURRENT_SOURCE_DIR}/${schema}
    DEPENDS ${schema}
    VERBATIM)
  target_sources(${target} PRIVATE ${header})
  target_include_directories(${target} SYSTEM PRIVATE ${FLATBUFFERS_INCLUDE_DIR})
endfunction()
