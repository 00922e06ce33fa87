# Run with -P. Writes OUTPUT, a C++ file in which FUNCTION returns the names and texts of FILES.
set(code "#include \"sim/rtl/sources.h\"\n\n")
string(APPEND code "std::vector<systolix::SourceFile> systolix::${FUNCTION}() {\n  return {\n")
foreach(path IN LISTS FILES)
  cmake_path(GET path FILENAME name)
  file(READ "${path}" text)
  string(APPEND code "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${code}  };\n}\n")
