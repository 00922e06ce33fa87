# Copies the public headers and all that they include from SOURCE to OUTPUT. Each include gains the
# prefix systolix/, so that a folder of the user's named core/ or sim/ cannot get in the way.
file(REMOVE_RECURSE ${OUTPUT})
set(pending api/systolix.h api/systemc.h)
foreach(header IN LISTS pending)
  cmake_path(GET header FILENAME name)
  file(WRITE ${OUTPUT}/${name} "#pragma once\n\n#include \"systolix/${header}\"\n")
endforeach()

while(pending)
  list(POP_FRONT pending header)
  if(NOT EXISTS ${OUTPUT}/${header})
    file(READ ${SOURCE}/${header} text)
    string(REGEX MATCHALL "#include \"[a-z]+/[^\"]+" includes "${text}")
    list(TRANSFORM includes REPLACE "#include \"" "")
    list(APPEND pending ${includes})
    string(REGEX REPLACE "#include \"([a-z]+/)" "#include \"systolix/\\1" text "${text}")
    file(WRITE ${OUTPUT}/${header} "${text}")
  endif()
endwhile()
# The driver is C, and finds its neighbours by their bare names.
file(COPY ${SOURCE}/runtime/driver/systolix_registers.h DESTINATION ${OUTPUT}/runtime/driver)
