find_package(Threads REQUIRED)
find_package(xtensor REQUIRED)

add_library(systolix_api
  compare.cpp
  engines.cpp
  feeds.cpp
  npy.cpp
  parallel.cpp
  session.cpp
  verification.cpp
)
target_link_libraries(systolix_api
  PUBLIC systolix_backend systolix_frontend systolix_sim
  PRIVATE Threads::Threads xtensor
)
# It is slow to optimise, and takes no time to run.
set_source_files_properties(npy.cpp PROPERTIES COMPILE_OPTIONS -O1)

# The examples build here under the names that an installed copy has.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/include)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/include/systolix SYMBOLIC)
target_include_directories(systolix_api INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/include)
add_library(systolix::systolix ALIAS systolix_api)
add_library(systolix::systemc ALIAS systolix_systemc)
