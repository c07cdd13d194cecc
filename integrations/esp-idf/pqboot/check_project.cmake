# Runs before signing, and checks what settings.c cannot see.
#   cmake -DTABLE=partition-table.bin -DTABLE_OFFSET=0x8000 -DLAYOUT=layout.json -DVERSION=1.0.0
#         -DKEYS=keys -P check_project.cmake
cmake_minimum_required(VERSION 3.19)
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/signing.cmake")

if(NOT VERSION MATCHES "^[0-9]+\\.[0-9]+(\\.[0-9]+)?(\\+[0-9]+)?$")
    message(FATAL_ERROR "pqboot needs PROJECT_VER to be a version such as 1.2.3 or 1.2.3+4, and it "
        "is '${VERSION}'. Set it in the project's CMakeLists.txt, or in version.txt.")
endif()
if(NOT IS_DIRECTORY "${KEYS}")
    message(FATAL_ERROR "pqboot needs CONFIG_PQBOOT_KEYS to name a folder of keys, and there is no "
        "${KEYS}. `pqboot keygen` makes one.")
endif()

file(READ "${LAYOUT}" layout)
pqboot_regions("${layout}")
pqboot_region("${layout}" "primary slot" primary)
string(JSON capacity GET "${layout}" capacity)
# `sign` moves the application to the slot's second page. ESP-IDF refuses to write to its own
# partition, so that must leave out the trailer, where an update is confirmed.
math(EXPR app_start "${primary_start} + 0x10000" OUTPUT_FORMAT HEXADECIMAL)
math(EXPR app_size "${capacity} - 0x10000" OUTPUT_FORMAT HEXADECIMAL)

function(check_free setting what start size)
    math(EXPR start ${start})
    math(EXPR end "${start} + ${size}")
    foreach(region IN LISTS pqboot_own_regions)
        pqboot_region("${layout}" "${region}" taken)
        if(start LESS taken_end AND taken_start LESS end)
            math(EXPR taken_start ${taken_start} OUTPUT_FORMAT HEXADECIMAL)
            math(EXPR taken_end ${taken_end} OUTPUT_FORMAT HEXADECIMAL)
            message(FATAL_ERROR "pqboot: ${setting}: ${what} overlaps the ${region}, which lies "
                "from ${taken_start} to ${taken_end}")
        endif()
    endforeach()
endfunction()

check_free(CONFIG_PARTITION_TABLE_OFFSET "the partition table" ${TABLE_OFFSET} 0x1000)

# An entry has 32 bytes: AA 50, a type, a subtype, an offset, a size, and a name of 16.
set(setting CONFIG_PARTITION_TABLE_CUSTOM_FILENAME)
set(has_app FALSE)
foreach(at RANGE 0 3040 32)
    file(READ "${TABLE}" entry OFFSET ${at} LIMIT 12 HEX)
    if(NOT entry MATCHES "^aa50(..)..(........)(........)$")
        break()
    endif()
    set(type ${CMAKE_MATCH_1})
    set(words ${CMAKE_MATCH_2} ${CMAKE_MATCH_3})
    list(TRANSFORM words REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1")
    list(POP_FRONT words start size)
    math(EXPR start ${start} OUTPUT_FORMAT HEXADECIMAL)
    math(EXPR size ${size} OUTPUT_FORMAT HEXADECIMAL)
    if(NOT type STREQUAL "00")
        check_free(${setting} "the partition at ${start}" ${start} ${size})
    elseif(start STREQUAL app_start AND size STREQUAL app_size)
        set(has_app TRUE)
    else()
        set(has_app FALSE)
        break()
    endif()
endforeach()
if(NOT has_app)
    message(FATAL_ERROR "pqboot: ${setting}: the table needs this as its only app partition:\n"
        " factory, app, factory, ${app_start}, ${app_size}")
endif()
