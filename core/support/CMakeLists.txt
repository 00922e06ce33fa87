find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)

add_library(systolix_support
  error.cpp
  file.cpp
  ledger.cpp
  outputs.cpp
  parallel.cpp
  process.cpp
  replace_files.cpp
  temporary_folder.cpp
  text.cpp
  text_keys.cpp
  text_line.cpp
  yaml.cpp
)
target_link_libraries(systolix_support PUBLIC fmt::fmt PRIVATE Threads::Threads yaml-cpp ZLIB::ZLIB)

# For the build's own tools.
add_library(systolix_generated_files generated_files.cpp)
target_link_libraries(systolix_generated_files PUBLIC systolix_support)
