find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

add_library(systolix_cli
  commands.cpp
  estimate/estimate.cpp
  estimate/json.cpp
  estimate/text.cpp
  estimate/trace.cpp
  explore/explore.cpp
  explore/reports.cpp
  explore/sweep.cpp
  export_commands.cpp
  inspection.cpp
  inspection_text.cpp
  json_reports.cpp
  load.cpp
  outputs.cpp
  page/page.cpp
  progress_bar.cpp
  synth.cpp
  run/command.cpp
  run/report.cpp
  table.cpp
  text_reports.cpp
  verify/arguments.cpp
  verify/command.cpp
  verify/json.cpp
  verify/junit.cpp
  verify/text.cpp
)
target_link_libraries(systolix_cli
  PUBLIC systolix_api systolix_scheduler
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml
)
systolix_embed(systolix_cli embedded_page_files ${CMAKE_CURRENT_SOURCE_DIR}/page
  charts.js
  estimate.js
  explore.js
  page.css
)

add_executable(systolix main.cpp)
target_link_libraries(systolix PRIVATE systolix_cli CLI11::CLI11)
target_compile_definitions(systolix PRIVATE SYSTOLIX_VERSION="${PROJECT_VERSION}")
set_target_properties(systolix PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(systolix systolix_systemc_engine)

# These are slow to optimise, and take no time to run.
set_source_files_properties(main.cpp json_reports.cpp synth.cpp verify/json.cpp
  estimate/json.cpp explore/reports.cpp run/report.cpp
  PROPERTIES COMPILE_OPTIONS -O1)
