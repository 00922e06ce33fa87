add_library(systolix_verify
  bands.cpp
  campaign.cpp
  compare.cpp
  expectation.cpp
  random/builder.cpp
  random/elementwise.cpp
  random/graph.cpp
  random/moves.cpp
  random/target.cpp
  random/windows.cpp
  rows.cpp
  shrink.cpp
  spool.cpp
  verification.cpp
)
target_link_libraries(systolix_verify PUBLIC systolix_session)
