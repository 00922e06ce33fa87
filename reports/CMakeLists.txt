find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

add_library(systolix_reports
  cycles.cpp
  estimate/estimate.cpp
  estimate/json.cpp
  estimate/text.cpp
  estimate/trace.cpp
  exploration.cpp
  files.cpp
  host_work.cpp
  inspection/json.cpp
  inspection/text.cpp
  json.cpp
  lines.cpp
  page/page.cpp
  run.cpp
  synthesis.cpp
  table.cpp
  verification/json.cpp
  verification/junit.cpp
  verification/text.cpp
)
target_link_libraries(systolix_reports
  PUBLIC systolix_frontend systolix_synth systolix_verify
  PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml
)
systolix_embed(systolix_reports embedded_page_files ${CMAKE_CURRENT_SOURCE_DIR}/page
  charts.js
  estimate.js
  explore.js
  page.css
)

# The JSON library is slow to optimise, and these take no time to run.
set_source_files_properties(estimate/json.cpp exploration.cpp files.cpp inspection/json.cpp json.cpp
  run.cpp synthesis.cpp verification/json.cpp PROPERTIES COMPILE_OPTIONS -O1)
