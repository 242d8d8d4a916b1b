# Builds Muster's libraries with cargo, and installs them with a CMake package and a pkg-config file.
# After add_subdirectory or find_package, the targets are Muster::shared and Muster::static.
cmake_minimum_required(VERSION 3.20)
file(STRINGS ../../Cargo.toml version REGEX "^version = ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Muster VERSION ${version} LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(MUSTER_PROFILE release CACHE STRING "Cargo's profile: release or dev")
set(MUSTER_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
find_program(MUSTER_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)

string(REGEX REPLACE "^dev$" "debug" folder "${MUSTER_PROFILE}")
set(MUSTER_LIBRARY_DIR "${MUSTER_TARGET_DIR}/${folder}")
set(MUSTER_RUNTIME_DIR "${MUSTER_LIBRARY_DIR}")
set(MUSTER_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/include")
include(cmake/MusterTargets.cmake)

add_custom_target(muster_cargo ALL
  COMMAND "${MUSTER_CARGO}" build --locked --package muster-crowd-c --profile "${MUSTER_PROFILE}"
          --target-dir "${MUSTER_TARGET_DIR}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  BYPRODUCTS "${MUSTER_SHARED}" "${MUSTER_STATIC}" ${MUSTER_IMPORT}
  USES_TERMINAL VERBATIM)
add_dependencies(Muster::shared muster_cargo)
add_dependencies(Muster::static muster_cargo)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/Muster")
configure_package_config_file(cmake/MusterConfig.cmake.in MusterConfig.cmake
  INSTALL_DESTINATION "${package}"
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(MusterConfigVersion.cmake COMPATIBILITY SameMajorVersion)
file(RELATIVE_PATH headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/muster.pc.in muster.pc @ONLY)

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES "${MUSTER_STATIC}" ${MUSTER_IMPORT} TYPE LIB)
if(WIN32)
  install(PROGRAMS "${MUSTER_SHARED}" TYPE BIN)
else()
  install(PROGRAMS "${MUSTER_SHARED}" TYPE LIB)
endif()
install(FILES cmake/MusterTargets.cmake "${PROJECT_BINARY_DIR}/MusterConfig.cmake"
  "${PROJECT_BINARY_DIR}/MusterConfigVersion.cmake" DESTINATION "${package}")
install(FILES "${PROJECT_BINARY_DIR}/muster.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
