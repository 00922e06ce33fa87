# systolix_embed(TARGET FUNCTION BASE FILE...) defines `std::vector<SourceFile> FUNCTION()` in
# namespace systolix, which returns the text of each file and its name relative to the folder BASE.
function(systolix_embed target function base)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  list(TRANSFORM ARGN PREPEND ${base}/ OUTPUT_VARIABLE paths)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DOUTPUT=${output} -DBASE=${base}
            "-DNAMES=${ARGN}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_FILE} ${paths}
    VERBATIM
  )
  target_sources(${target} PRIVATE ${output})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  set(code "#include <vector>\n#include \"core/support/source_file.h\"\nnamespace systolix {\n")
  string(APPEND code "std::vector<SourceFile> ${FUNCTION}() {\nreturn {\n")
  foreach(name IN LISTS NAMES)
    file(READ "${BASE}/${name}" text)
    string(APPEND code "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(WRITE "${OUTPUT}" "${code}};\n}\n}\n")
endif()
