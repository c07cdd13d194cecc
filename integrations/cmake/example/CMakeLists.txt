# An application in a project of its own. Copy this folder anywhere, then:
#   pqboot keygen keys
#   cmake -B build && cmake --build build
cmake_minimum_required(VERSION 3.22)
find_package(pqboot 0.2 REQUIRED) # before project(), so that it can choose the compiler
project(counter LANGUAGES C)

set(BOARD qemu-virt CACHE STRING "The board to build for")
set(KEYS keys CACHE STRING "The folder that pqboot keygen made")
set(LAYOUT layout.ini CACHE STRING "The flash layout, or nothing for the board's own")
set(VERSION 1.0.0 CACHE STRING "The version to sign")

pqboot_add_application(counter SOURCES main.c BOARD ${BOARD} LAYOUT "${LAYOUT}"
    KEYS "${KEYS}" VERSION ${VERSION})
target_compile_options(counter PRIVATE -Os -Wall -Wextra)
