# What pqboot_add_application, ESP-IDF's component and Zephyr's module share: reading a flash layout,
# and knowing when to sign again. PQBOOT_COMMAND is the command.

# pqboot_read_layout(OUT WHAT BOARD [FILE]): what `pqboot layout --json` prints. WHAT names the
# setting, should it be refused.
function(pqboot_read_layout out what board)
    execute_process(COMMAND "${PQBOOT_COMMAND}" layout --json --board "${board}" ${ARGN}
        RESULT_VARIABLE status OUTPUT_VARIABLE layout ERROR_VARIABLE cause)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${what} was refused:\n ${cause}")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    set(${out} "${layout}" PARENT_SCOPE)
endfunction()

# pqboot_regions(LAYOUT): sets the lists pqboot_own_regions and pqboot_partitions to their names.
function(pqboot_regions layout)
    set(own)
    set(partitions)
    string(JSON count LENGTH "${layout}" regions)
    math(EXPR last "${count} - 1")
    foreach(i RANGE ${last})
        string(JSON name GET "${layout}" regions ${i} name)
        string(JSON is_partition GET "${layout}" regions ${i} partition)
        if(is_partition)
            list(APPEND partitions "${name}")
        else()
            list(APPEND own "${name}")
        endif()
    endforeach()
    set(pqboot_own_regions "${own}" PARENT_SCOPE)
    set(pqboot_partitions "${partitions}" PARENT_SCOPE)
endfunction()

# pqboot_region(LAYOUT NAME PREFIX [PARTITION]): sets PREFIX_start, PREFIX_size and PREFIX_end.
function(pqboot_region layout wanted prefix)
    cmake_parse_arguments(PARSE_ARGV 3 wants PARTITION "" "")
    string(JSON count LENGTH "${layout}" regions)
    math(EXPR last "${count} - 1")
    foreach(i RANGE ${last})
        string(JSON name GET "${layout}" regions ${i} name)
        string(JSON is_partition GET "${layout}" regions ${i} partition)
        if(name STREQUAL wanted AND (is_partition OR NOT wants_PARTITION))
            string(JSON start GET "${layout}" regions ${i} offset)
            string(JSON size GET "${layout}" regions ${i} size)
            math(EXPR end "${start} + ${size}")
            set(${prefix}_start ${start} PARENT_SCOPE)
            set(${prefix}_size ${size} PARENT_SCOPE)
            set(${prefix}_end ${end} PARENT_SCOPE)
            return()
        endif()
    endforeach()
    message(FATAL_ERROR "pqboot: the layout has no ${wanted}")
endfunction()

# pqboot_sign_inputs(OUT KEYS FOLDER OPTION...): the files that an image must follow: the public
# keys, and each file that an option of `pqboot sign` names, if that runs in FOLDER. Every build
# looks for them again, since one may be made after the project was configured.
function(pqboot_sign_inputs out keys folder)
    set(patterns "${keys}/*.pub.pem")
    foreach(word IN LISTS ARGN)
        string(REGEX REPLACE "^--[a-z-]+=" "" word "${word}")
        # Another word could not be quoted in CMake's own script for that search.
        if(word MATCHES "^[^-\"\\$*?][^\"\\$*?]*$")
            get_filename_component(word "${word}" ABSOLUTE BASE_DIR "${folder}")
            list(APPEND patterns "${word}")
        endif()
    endforeach()
    file(GLOB files LIST_DIRECTORIES false CONFIGURE_DEPENDS ${patterns})
    set(${out} ${files} PARENT_SCOPE)
endfunction()
