# The boards of ports/, and how examples and tests are built for them.
set(pqb_default_board qemu-virt)
set(virt_share ${PQBOOT_BOARDS_OUTPUT}/qemu-virt)

# pqb_include_port(NAME): in a scope of its own, so that no port sees another's variables.
function(pqb_include_port name)
    include(${PROJECT_SOURCE_DIR}/ports/${name}/firmware.cmake)
    if(TARGET ${name}-app)
        set_property(GLOBAL APPEND PROPERTY pqb_boards ${name})
    endif()
endfunction()

# This build has those whose registers are as wide as its own.
pqb_glob(descriptions ports/*/board.ini)
foreach(description IN LISTS descriptions)
    file(STRINGS ${description} xlen REGEX "^xlen *=")
    string(REGEX MATCH "32|64" xlen "${xlen}")
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL riscv${xlen})
        cmake_path(GET description PARENT_PATH folder)
        cmake_path(GET folder FILENAME board)
        pqb_include_port(${board})
    endif()
endforeach()
if(TARGET ${pqb_default_board}-boot)
    add_custom_target(boot DEPENDS ${pqb_default_board}-boot)
endif()

# pqb_board_names(BOARD NAME DIRECTORY): sets `target` and `output` for one of a board's programs.
# Those of the default board have plain names, and lie in DIRECTORY itself.
function(pqb_board_names board name directory)
    if(NOT board STREQUAL pqb_default_board)
        set(name ${board}-${name})
        string(APPEND directory /${board})
    endif()
    set(target ${name} PARENT_SCOPE)
    set(output ${directory} PARENT_SCOPE)
endfunction()

# pqb_board_bootloader(BOARD NAME DIRECTORY SOURCE... INSTEAD_OF FILE...): the board's bootloader,
# with those sources in the place of those files.
function(pqb_board_bootloader board name directory)
    cmake_parse_arguments(PARSE_ARGV 3 given "" "" INSTEAD_OF)
    pqb_recall_port(${board})
    list(TRANSFORM given_INSTEAD_OF PREPEND ${PROJECT_SOURCE_DIR}/)
    list(REMOVE_ITEM port_FILES ${given_INSTEAD_OF})
    pqb_board_names(${board} ${name} "")
    pqb_bootloader(${target} ${board} ${name} ${directory} ${port_FILES})
    target_sources(${target} PRIVATE ${given_UNPARSED_ARGUMENTS})
    target_compile_options(${target} PRIVATE -msave-restore)
endfunction()

# pqb_board_application(BOARD NAME DIRECTORY SOURCE...): NAME.elf and NAME.bin, ready for
# `pqboot sign`. It does nothing for a board of the other register width.
# With WAKE it is a wake program, for a board that runs them.
function(pqb_board_application board name directory)
    cmake_parse_arguments(PARSE_ARGV 3 given WAKE "" "")
    set(script ${board}-app-script)
    if(given_WAKE)
        set(script ${board}-wake-script)
    endif()
    if(TARGET ${script})
        pqb_recall_port(${board})
        pqb_board_names(${board} ${name} ${directory})
        pqb_program(${target} ${script} ${output} NAME ${name} ${given_UNPARSED_ARGUMENTS})
        target_link_libraries(${target} PRIVATE ${board}-app gcc)
    endif()
endfunction()

# pqb_application(NAME DIRECTORY SOURCE...): the same, for the default board.
function(pqb_application)
    pqb_board_application(${pqb_default_board} ${ARGN})
endfunction()

# pqb_applications(PATTERN NAME DIRECTORY SOURCE...): the same, for each board whose name matches.
function(pqb_applications pattern)
    get_property(boards GLOBAL PROPERTY pqb_boards)
    list(FILTER boards INCLUDE REGEX ${pattern})
    foreach(board IN LISTS boards)
        pqb_board_application(${board} ${ARGN})
    endforeach()
endfunction()
