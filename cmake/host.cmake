# The host half of the build: the pqboot command, the tests, and the firmware as a sub-build.
include(ExternalProject)
find_package(PkgConfig REQUIRED)
find_package(OpenSSL 3.5 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
pkg_check_modules(HOST_LIBS REQUIRED IMPORTED_TARGET jansson libelf libmagic libdw inih libcbor unicorn
    libcoap-3-notls sqlite3 libpq smartcols)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)

add_compile_options(-O2 -g)
add_compile_definitions(_GNU_SOURCE PQBOOT_VERSION="${PROJECT_VERSION}")

pqb_glob(host_sources host/*/*.c host/*/*/*.c ports/*/host.c
    ports/esp32?*/chip.c)
list(REMOVE_ITEM host_sources ${PROJECT_SOURCE_DIR}/host/cli/main.c)

# pqb_host_variant(SUFFIX DIRECTORY FLAG...): the libraries and the command, built with FLAGs.
function(pqb_host_variant suffix directory)
    add_library(pqb_device${suffix} STATIC ${crypto_sources} ${core_sources})
    target_compile_options(pqb_device${suffix} PUBLIC ${ARGN})
    target_link_options(pqb_device${suffix} PUBLIC ${ARGN})

    add_library(pqb_host${suffix} STATIC ${host_sources})
    target_link_libraries(pqb_host${suffix} PUBLIC pqb_device${suffix} OpenSSL::Crypto
        PkgConfig::HOST_LIBS ${CSV_LIBRARY} ${UNISTRING_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS} m)

    add_executable(pqboot${suffix} host/cli/main.c)
    target_link_libraries(pqboot${suffix} PRIVATE pqb_host${suffix})
    set_target_properties(pqboot${suffix} PROPERTIES OUTPUT_NAME pqboot
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${directory})
endfunction()

pqb_host_variant("" bin)

# The command finds its data in ../share/pqboot, beside its own directory.
pqb_glob(data_files policies/* profiles/* scenarios/*)
foreach(file IN LISTS data_files)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${file})
    configure_file(${file} share/pqboot/${name} COPYONLY)
endforeach()

pqb_glob(descriptions ports/*/board.ini)
foreach(file IN LISTS descriptions)
    cmake_path(GET file PARENT_PATH port)
    cmake_path(GET port FILENAME name)
    configure_file(${file} share/pqboot/boards/${name}/board.ini COPYONLY)
endforeach()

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
