find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)

add_library(systolix_support
  error.cpp
  file.cpp
  parallel.cpp
  process.cpp
  temporary_folder.cpp
  text.cpp
  text_keys.cpp
  text_line.cpp
  yaml.cpp
)
target_link_libraries(systolix_support PUBLIC fmt::fmt PRIVATE Threads::Threads yaml-cpp)

# For the build's own tools.
add_library(systolix_generated_files generated_files.cpp)
target_link_libraries(systolix_generated_files PUBLIC systolix_support)
