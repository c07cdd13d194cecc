# find_package(pqboot). Before project(), it also chooses the toolchain unless one is already chosen.
# share/doc/pqboot/docs/guides/sdk.md describes what it gives.
get_filename_component(PQBOOT_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
set(PQBOOT_COMMAND "${PQBOOT_PREFIX}/bin/pqboot")
set(PQBOOT_TOOLCHAIN_FILE "${CMAKE_CURRENT_LIST_DIR}/toolchain.cmake")
if(NOT DEFINED PROJECT_NAME AND NOT CMAKE_TOOLCHAIN_FILE AND "$ENV{CMAKE_TOOLCHAIN_FILE}" STREQUAL "")
    set(CMAKE_TOOLCHAIN_FILE "${PQBOOT_TOOLCHAIN_FILE}" CACHE FILEPATH "The toolchain file")
endif()

file(GLOB PQBOOT_BOARDS RELATIVE "${PQBOOT_PREFIX}/share/pqboot/boards"
    "${PQBOOT_PREFIX}/share/pqboot/boards/*/libpqboot.a")
list(TRANSFORM PQBOOT_BOARDS REPLACE "/.*" "")

# The target pqboot::BOARD: the library, its headers and the board's instruction set.
function(_pqboot_import board folder)
    file(READ "${folder}/flags.txt" flags)
    separate_arguments(flags UNIX_COMMAND "${flags}")
    # A cross compiler must not see the host's headers, which lie beside ours in /usr/include.
    set(headers "${CMAKE_BINARY_DIR}/pqboot-include")
    file(MAKE_DIRECTORY "${headers}")
    file(CREATE_LINK "${PQBOOT_PREFIX}/include/pqboot" "${headers}/pqboot" SYMBOLIC)
    add_library(pqboot::${board} INTERFACE IMPORTED)
    set_target_properties(pqboot::${board} PROPERTIES PQBOOT_FOLDER "${folder}"
        INTERFACE_INCLUDE_DIRECTORIES "${headers}"
        INTERFACE_COMPILE_OPTIONS "${flags}"
        INTERFACE_LINK_OPTIONS "${flags}"
        INTERFACE_LINK_LIBRARIES "${folder}/libpqboot.a;gcc")
endfunction()

foreach(_pqboot_board IN LISTS PQBOOT_BOARDS)
    if(NOT TARGET pqboot::${_pqboot_board})
        _pqboot_import(${_pqboot_board} "${PQBOOT_PREFIX}/share/pqboot/boards/${_pqboot_board}")
    endif()
endforeach()

include("${PQBOOT_PREFIX}/share/pqboot/source/integrations/cmake/port.cmake")
include("${PQBOOT_PREFIX}/share/pqboot/source/integrations/cmake/signing.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/application.cmake")
