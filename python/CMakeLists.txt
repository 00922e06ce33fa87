find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# The package is put together in the build folder, from where the tests and mypy take it.
set(package ${CMAKE_CURRENT_BINARY_DIR}/systolix)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} systolix/*.py)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module}
    SYMBOLIC)
endforeach()

nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOSTRIP
  jobs.cpp
  models.cpp
  module.cpp
  pynq_device.cpp
  sessions.cpp
)
target_compile_options(nanobind-static PRIVATE -w)
target_link_libraries(_core PRIVATE systolix_api)
target_compile_definitions(_core PRIVATE SYSTOLIX_VERSION="${PROJECT_VERSION}")
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN)
add_dependencies(_core systolix_systemc_engine)
nanobind_add_stub(python_stub MODULE _core PYTHON_PATH ${package} DEPENDS _core
  OUTPUT ${package}/_core.pyi MARKER_FILE ${package}/py.typed)

# The rest of a wheel. The command is the native one, since Python is slow to start.
if(SKBUILD)
  install(TARGETS _core systolix_systemc_engine DESTINATION systolix)
  install(FILES ${package}/_core.pyi ${package}/py.typed DESTINATION systolix)
  set_target_properties(systolix PROPERTIES INSTALL_RPATH $ORIGIN/../lib/systolix)
  install(TARGETS systolix DESTINATION ${SKBUILD_SCRIPTS_DIR})
  install(TARGETS systolix_systemc_engine DESTINATION ${SKBUILD_DATA_DIR}/lib/systolix)
endif()
