# A sensor that sleeps, and checks in at every few wakes. See docs/guides/esp-idf.md.
cmake_minimum_required(VERSION 3.22)

set(PQBOOT_COMPONENT "${CMAKE_CURRENT_LIST_DIR}/../pqboot" CACHE PATH "The pqboot component")
set(PROJECT_VER 1.0.0 CACHE STRING "The version to sign")
# The second is ESP-IDF's own way to bring up Wi-Fi or Ethernet in an example.
set(EXTRA_COMPONENT_DIRS "${PQBOOT_COMPONENT}"
    "$ENV{IDF_PATH}/examples/common_components/protocol_examples_common")

include($ENV{IDF_PATH}/tools/cmake/project.cmake)
idf_build_set_property(MINIMAL_BUILD ON)
project(sensor)
