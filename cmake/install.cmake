# What `cmake --install` and CPack hand out: the command, the library with its headers, and the docs.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# One shared library, so that its users need none of the packages that it is built on but {fmt}.
set(parts support ir isa program kernels frontend scheduler backend runtime isa_sim timing rtl_sim
          session synth verify export reports api)
list(TRANSFORM parts REPLACE .+ "$<TARGET_OBJECTS:systolix_\\0>" OUTPUT_VARIABLE objects)
add_library(systolix_library SHARED ${objects})
target_link_libraries(systolix_library PUBLIC fmt::fmt PRIVATE systolix_api)
target_compile_features(systolix_library PUBLIC cxx_std_20)
set_target_properties(systolix_library PROPERTIES
  EXPORT_NAME systolix OUTPUT_NAME systolix INSTALL_RPATH $ORIGIN/systolix
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
)

add_library(systolix_systemc_library STATIC $<TARGET_OBJECTS:systolix_systemc>)
target_link_libraries(systolix_systemc_library PUBLIC systolix_library PkgConfig::SystemC)
get_target_property(definitions systolix_systemc INTERFACE_COMPILE_DEFINITIONS)
target_compile_definitions(systolix_systemc_library INTERFACE ${definitions})
set_target_properties(systolix_systemc_library PROPERTIES
  EXPORT_NAME systemc OUTPUT_NAME systolix_systemc
)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(systolix PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib}/systolix)
install(TARGETS systolix)
install(TARGETS systolix_systemc_engine DESTINATION ${CMAKE_INSTALL_LIBDIR}/systolix)
install(TARGETS systolix_library systolix_systemc_library EXPORT systolix-targets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(staged_headers ${PROJECT_BINARY_DIR}/installed_headers)
set(staging_script ${CMAKE_CURRENT_LIST_DIR}/stage_headers.cmake)
add_custom_command(OUTPUT ${staged_headers}/systolix.h
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${staged_headers}
          -P ${staging_script}
  # A change to any other header rebuilds one of the libraries.
  DEPENDS ${staging_script} api/systolix.h api/systemc.h systolix_library systolix_systemc_library
  VERBATIM
)
add_custom_target(public_headers ALL DEPENDS ${staged_headers}/systolix.h)
install(DIRECTORY ${staged_headers}/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/systolix)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/systolix)
write_basic_package_version_file(systolix-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT systolix-targets NAMESPACE systolix:: DESTINATION ${package_folder})
install(FILES cmake/systolix-config.cmake ${PROJECT_BINARY_DIR}/systolix-config-version.cmake
  DESTINATION ${package_folder})

install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Systolix authors")
set(CPACK_PACKAGE_DESCRIPTION
  "It comes with the accelerator's RTL, a cycle-exact estimator and a C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION electronics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The RTL engines build a simulator for each target, and zlib compresses its waveforms.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "verilator, g++, zlib1g-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libfmt-dev, libsystemc-dev, pkg-config")
include(CPack)
