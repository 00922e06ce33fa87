# find_package(systolix) gives systolix::systolix. With COMPONENTS systemc it gives systolix::systemc.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
if(systemc IN_LIST systolix_FIND_COMPONENTS)
  find_dependency(PkgConfig)
  pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET systemc)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/systolix-targets.cmake)
