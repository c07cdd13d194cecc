# The host half of the build: the two commands, the tests, and the firmware as a sub-build.
include(ExternalProject)
include(cmake/host_libraries.cmake)

add_compile_options(-O2 -g)
add_compile_definitions(_GNU_SOURCE PQBOOT_VERSION="${PROJECT_VERSION}")


# pqb_host_program(TARGET NAME DIRECTORY LIBRARY): host/cli/programs/ has its list of commands.
function(pqb_host_program target name directory library)
    string(REPLACE - _ list ${name})
    add_executable(${target} host/cli/main.c host/cli/programs/${list}.c)
    target_link_libraries(${target} PRIVATE ${library})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${directory})
endfunction()

# pqb_host_variant(SUFFIX DIRECTORY FLAG...): the libraries and the command, built with FLAGs.
function(pqb_host_variant suffix directory)
    add_library(pqb_device${suffix} STATIC ${crypto_sources} ${core_sources})
    target_compile_options(pqb_device${suffix} PUBLIC ${ARGN})
    target_link_options(pqb_device${suffix} PUBLIC ${ARGN})

    foreach(name IN LISTS host_libraries)
        add_library(pqb_${name}${suffix} STATIC ${${name}_SOURCES})
        list(TRANSFORM ${name}_USES REPLACE ".+" "pqb_\\0${suffix}" OUTPUT_VARIABLE uses)
        target_link_libraries(pqb_${name}${suffix} PUBLIC ${uses} ${${name}_LINKS})
    endforeach()
    # All of them, for tests.
    add_library(pqb_host${suffix} ALIAS pqb_cli${suffix})

    pqb_host_program(pqboot${suffix} pqboot ${directory} pqb_cli${suffix})
endfunction()

pqb_host_variant("" bin)
pqb_host_program(pqboot-server pqboot-server bin pqb_fleet_cli)

# The command finds its data in ../share/pqboot, beside its own directory.
pqb_glob(data_files policies/* profiles/* scenarios/*)
foreach(file IN LISTS data_files)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${file})
    configure_file(${file} share/pqboot/${name} COPYONLY)
endforeach()

configure_file(host/server/api/openapi.json share/pqboot/openapi.json COPYONLY)

pqb_glob(descriptions ports/*/board.ini)
foreach(file IN LISTS descriptions)
    cmake_path(GET file PARENT_PATH port)
    cmake_path(GET port FILENAME name)
    configure_file(${file} share/pqboot/boards/${name}/board.ini COPYONLY)
    list(APPEND shipped_boards ${name})
endforeach()
list(SORT shipped_boards)
list(JOIN shipped_boards ", " shipped_boards)
file(WRITE ${PROJECT_BINARY_DIR}/share/pqboot/boards/shipped.txt "${shipped_boards}")

include(cmake/console.cmake)

include(CTest)
add_custom_target(firmware)
foreach(width rv32 rv64)
    ExternalProject_Add(firmware-${width}
        SOURCE_DIR ${PROJECT_SOURCE_DIR}
        BINARY_DIR ${PROJECT_BINARY_DIR}/${width}
        CMAKE_ARGS --toolchain ${PROJECT_SOURCE_DIR}/cmake/${width}imac.cmake
            -DPQBOOT_OUTPUT=${PROJECT_BINARY_DIR} -DPQBOOT_WERROR=${PQBOOT_WERROR}
            -DBUILD_TESTING=${BUILD_TESTING}
        INSTALL_COMMAND ""
        BUILD_ALWAYS ON)
    add_dependencies(firmware firmware-${width})
endforeach()

if(BUILD_TESTING)
    include(cmake/tests.cmake)
endif()
