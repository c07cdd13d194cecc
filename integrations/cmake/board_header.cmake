# Turns a board's description into a header, so that the firmware is built from the same numbers as
# the command reads. The command is what checks a description. See docs/reference/board-description.md.

# pqb_board_number(OUT TEXT): a number in hexadecimal, 1 or 0 for yes or no, and else nothing.
function(pqb_board_number out text)
    string(REGEX REPLACE "[_ \t]" "" text "${text}")
    set(value "")
    if(text MATCHES "^(0x[0-9a-f]+|[0-9]+)(b|bytes)?$")
        math(EXPR value "${CMAKE_MATCH_1}" OUTPUT_FORMAT HEXADECIMAL)
    elseif(text MATCHES "^(0x[0-9a-f]+|[0-9]+)k(i?b)?$")
        math(EXPR value "${CMAKE_MATCH_1} << 10" OUTPUT_FORMAT HEXADECIMAL)
    elseif(text MATCHES "^(0x[0-9a-f]+|[0-9]+)m(i?b)?$")
        math(EXPR value "${CMAKE_MATCH_1} << 20" OUTPUT_FORMAT HEXADECIMAL)
    elseif(text MATCHES "^(yes|true|on)$")
        set(value 1)
    elseif(text MATCHES "^(no|false|off)$")
        set(value 0)
    endif()
    set(${out} "${value}" PARENT_SCOPE)
endfunction()

# pqb_board_name(OUT TEXT): a section, a key or a word, as part of a macro's name.
function(pqb_board_name out text)
    string(STRIP "${text}" text)
    string(REGEX REPLACE "[- \t]+" _ text "${text}")
    string(TOUPPER "${text}" text)
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# pqb_board_area(OUT FILE TEXT): a pqb_area's initialiser, from "KIND, START, END".
function(pqb_board_area out file text)
    if(NOT text MATCHES "^([^,]+),([^,]+),([^,]+)(,|$)")
        message(FATAL_ERROR "${file}: '${text}' is not KIND, START, END")
    endif()
    pqb_board_name(kind "${CMAKE_MATCH_1}")
    set(fields "")
    foreach(bound "${CMAKE_MATCH_2}" "${CMAKE_MATCH_3}")
        string(REGEX MATCH "^([^+]*)\\+?(.*)$" _ "${bound}")
        pqb_board_name(point "${CMAKE_MATCH_2}")
        pqb_board_number(base "${CMAKE_MATCH_1}")
        if(base STREQUAL "")
            message(FATAL_ERROR "${file}: '${bound}' does not start with an address")
        elseif(point STREQUAL "")
            string(APPEND fields "${base}U, ")
        else()
            string(APPEND fields "${base}U + pqb_layout_point(layout, PQB_POINT_${point}), ")
        endif()
    endforeach()
    set(${out} "{${fields}PQB_AREA_${kind}}" PARENT_SCOPE)
endfunction()

# pqb_board_lines(OUT FILE): the lines in lower case, without comments.
function(pqb_board_lines out file)
    file(READ "${file}" text)
    string(TOLOWER "\n${text}" text)
    string(REPLACE "\r" "\n" text "${text}")
    # Outside comments and risks, only a byte order mark or a no-break space is not ASCII.
    string(REGEX REPLACE "[^\n -~]" " " text "${text}")
    string(REGEX REPLACE "([ \t\n])[#;][^\n]*" "\\1" text "${text}")
    # Brackets and semicolons mean something in a CMake list.
    string(REGEX REPLACE "\n[ \t]*\\[([^]\n]*)][^\n]*" "\n<\\1>" text "${text}")
    string(REGEX REPLACE "[][;\\\\\"']" "" text "${text}")
    string(REPLACE "\n" ";" lines "${text}")
    set(${out} "${lines}" PARENT_SCOPE)
endfunction()

# pqb_board_header(FILE HEADER): writes the header now, and again whenever the description changes.
function(pqb_board_header file header)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    set(names REVISION LOAD_ADDRESS FLASH_ERASED PMP_ANY_ENTRY_PERMITS)
    set(number_REVISION 0)
    set(number_LOAD_ADDRESS 0)
    set(number_FLASH_ERASED 0xff)
    set(number_PMP_ANY_ENTRY_PERMITS 0)
    set(section "")
    set(areas "")
    pqb_board_lines(lines ${file})
    foreach(line IN LISTS lines)
        if(line MATCHES "^<(.*)>$")
            pqb_board_name(section "${CMAKE_MATCH_1}")
        elseif(line MATCHES "^([^=:]+)[=:](.*)$")
            set(value "${CMAKE_MATCH_2}")
            pqb_board_name(key "${CMAKE_MATCH_1}")
            pqb_board_number(number "${value}")
            string(REGEX REPLACE "^BOARD_" "" name "${section}_${key}")
            if(section STREQUAL "AREAS")
                pqb_board_area(area ${file} "${value}")
                string(APPEND areas "    ${area}, \\\n")
            elseif(NOT number STREQUAL "")
                list(APPEND names ${name})
                set(number_${name} ${number})
            elseif(name IN_LIST names)
                message(FATAL_ERROR "${file}: '${line}' does not give a number")
            endif()
        endif()
    endforeach()
    list(REMOVE_DUPLICATES names)
    set(numbers "")
    foreach(name IN LISTS names)
        string(APPEND numbers "#define PQB_BOARD_${name} ${number_${name}}\n")
    endforeach()
    file(CONFIGURE OUTPUT ${header} @ONLY CONTENT [[
/* Generated from a board's description. Edit that, and not this. */
#ifndef PQB_BOARD_DESCRIPTION_H
#define PQB_BOARD_DESCRIPTION_H

@numbers@
#define PQB_BOARD_LAYOUT { \
    .sector_size = PQB_BOARD_FLASH_SECTOR_SIZE, \
    .write_unit = PQB_BOARD_FLASH_WRITE_UNIT, \
    .erased = PQB_BOARD_FLASH_ERASED, \
    .primary = {PQB_BOARD_LAYOUT_PRIMARY, PQB_BOARD_LAYOUT_SLOT_SIZE}, \
    .secondary = {PQB_BOARD_LAYOUT_SECONDARY, PQB_BOARD_LAYOUT_SLOT_SIZE}, \
    .trailer_size = PQB_BOARD_LAYOUT_TRAILER_SIZE, \
    .spare_size = PQB_BOARD_LAYOUT_SPARE_SIZE, \
    .bundles = {{PQB_BOARD_LAYOUT_BUNDLES, PQB_BOARD_LAYOUT_BUNDLE_SIZE}, \
                {PQB_BOARD_LAYOUT_BUNDLES + PQB_BOARD_LAYOUT_BUNDLE_SIZE, \
                 PQB_BOARD_LAYOUT_BUNDLE_SIZE}}, \
    .tables = {PQB_BOARD_LAYOUT_TABLES, PQB_BOARD_LAYOUT_TABLES_SIZE}, \
    .journal = {PQB_BOARD_LAYOUT_JOURNAL, PQB_BOARD_LAYOUT_JOURNAL_SIZE}, \
}

#define PQB_BOARD_AREAS(layout) { \
@areas@}

#endif
]])
endfunction()
