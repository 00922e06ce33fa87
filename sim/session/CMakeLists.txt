add_library(systolix_session
  engines.cpp
  session.cpp
)
target_link_libraries(systolix_session PUBLIC systolix_isa_sim systolix_rtl_sim)
