cmake_minimum_required(VERSION 3.22)
project(pqboot VERSION 0.2.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(PQBOOT_WERROR "Treat compiler warnings as errors" ON)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion;-Wvla;-Wundef;-Wformat=2;-Wstrict-prototypes;-Wmissing-prototypes>")
if(PQBOOT_WERROR)
    add_compile_options(-Werror)
endif()
# The assembler heeds only the second.
add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}/= -fdebug-prefix-map=${PROJECT_SOURCE_DIR}/=)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

include(cmake/sources.cmake)

# The host build configures this same tree a second time, with the RISC-V toolchain.
if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
    include(cmake/firmware.cmake)
else()
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME pqboot)
    include(cmake/host.cmake)
    include(cmake/sbom.cmake)
    include(cmake/install_source.cmake)
    include(cmake/install.cmake)
endif()
