cmake_minimum_required(VERSION 3.20)

list(APPEND EXTRA_ZEPHYR_MODULES ${CMAKE_CURRENT_LIST_DIR}/..)
set(SNIPPET pqboot-qemu-virt)
find_package(Zephyr REQUIRED HINTS $ENV{ZEPHYR_BASE})
project(pqboot_sample C)

target_sources(app PRIVATE src/main.c ../../rtos/sample.c)
