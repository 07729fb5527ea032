cmake_minimum_required(VERSION 3.20)

if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(MorphMPI VERSION ${version} LANGUAGES C
  DESCRIPTION "Compile an MPI program once, and run it over any MPI or over none")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, or Debug for Cargo's dev profile" FORCE)
endif()

set(abi_version 1)

include(cmake/Cargo.cmake)
include(cmake/Libraries.cmake)
include(cmake/Install.cmake)
include(cmake/Static.cmake)
include(cmake/Packages.cmake)
