# How a port declares its board, and how programs are built for boards. See docs/porting.md.
set(pqb_default_board qemu-virt)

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

# pqb_with_arch(OUT COMMON SOURCE...): the sources of the list COMMON and a port's own. A port's
# source replaces the common one of the same name.
function(pqb_with_arch out common)
    set(sources ${${common}})
    foreach(source IN LISTS ARGN)
        cmake_path(GET source FILENAME name)
        list(FILTER sources EXCLUDE REGEX "/${name}$")
    endforeach()
    set(${out} ${sources} ${ARGN} PARENT_SCOPE)
endfunction()

# pqb_check_returns(TARGET): its functions, and those of lib/, return through
# checked_frames.S. The monitor's do not, so that its calls stay quick.
function(pqb_check_returns target)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/arch/riscv/checked_frames.S)
    target_compile_options(${target} PRIVATE -msave-restore)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "/monitor[^/]*\\.c$")
    set_property(SOURCE ${sources} PROPERTY COMPILE_OPTIONS -mno-save-restore)
endfunction()

# pqb_board(BOARD [XLEN 64] [ISA rv32imc] [CHECK_RETURNS] DRIVERS SOURCE... BOOT SOURCE...
# APP SOURCE...): builds the bootloader into share/pqboot/boards/BOARD. It links BOOT, applications
# link APP, and both link DRIVERS. The calling folder holds boot.ld and app.ld, and relative paths
# start there. ISA replaces the toolchain's -march, in all that links the board's libraries.
function(pqb_board board)
    cmake_parse_arguments(PARSE_ARGV 1 given CHECK_RETURNS "XLEN;ISA" "DRIVERS;BOOT;APP")
    if(NOT given_XLEN)
        set(given_XLEN 32)
    endif()
    if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL riscv${given_XLEN})
        return()
    endif()
    foreach(part DRIVERS BOOT APP)
        list(TRANSFORM given_${part} PREPEND ${CMAKE_CURRENT_LIST_DIR}/ REGEX "^[^/]")
    endforeach()
    set_property(GLOBAL APPEND PROPERTY pqb_boards ${board})
    pqb_linker_script(${board}-boot-script ${CMAKE_CURRENT_LIST_DIR}/boot.ld)
    pqb_linker_script(${board}-app-script ${CMAKE_CURRENT_LIST_DIR}/app.ld)
    pqb_freestanding_library(${board}-drivers ${given_DRIVERS})

    pqb_with_arch(boot_sources riscv_boot_sources ${given_BOOT})
    pqb_freestanding_library(${board}-port ${boot_sources})
    if(given_CHECK_RETURNS)
        # This copy of the drivers comes first in the link. Applications keep the plain one.
        target_sources(${board}-port PRIVATE ${given_DRIVERS})
        pqb_check_returns(${board}-port)
    endif()
    pqb_with_arch(app_sources riscv_app_sources ${given_APP})
    pqb_freestanding_library(${board}-app ${app_sources})
    if(given_ISA)
        set_property(GLOBAL PROPERTY pqb_isa_of_${board} ${given_ISA})
        foreach(library drivers port app)
            target_compile_options(${board}-${library} PUBLIC -march=${given_ISA})
            target_link_options(${board}-${library} INTERFACE -march=${given_ISA})
        endforeach()
    endif()

    pqb_board_bootloader(${board} boot ${PQBOOT_OUTPUT}/share/pqboot/boards/${board})
endfunction()

# pqb_board_bootloader(BOARD NAME DIRECTORY [SOURCE...]): a program that runs from reset. With no
# source that defines main(), it is the bootloader.
function(pqb_board_bootloader board name directory)
    pqb_board_names(${board} ${name} "")
    pqb_program(${target} ${board}-boot-script ${directory} NAME ${name}
        ${PROJECT_SOURCE_DIR}/arch/riscv/runtime.c ${ARGN})
    target_compile_options(${target} PRIVATE -msave-restore)
    target_link_libraries(${target} PRIVATE ${board}-port pqb_core ${board}-drivers gcc)
    target_link_options(${target} PRIVATE LINKER:--emit-relocs) # for scripts/size
endfunction()

# pqb_board_application(BOARD NAME DIRECTORY SOURCE...): NAME.elf and NAME.bin, ready for
# `pqboot sign`. It does nothing for a board of the other register width.
function(pqb_board_application board name directory)
    if(TARGET ${board}-app)
        pqb_board_names(${board} ${name} ${directory})
        pqb_program(${target} ${board}-app-script ${output} NAME ${name}
            ${PROJECT_SOURCE_DIR}/arch/riscv/runtime.c ${ARGN})
        target_link_libraries(${target} PRIVATE ${board}-app pqb_client ${board}-app pqb_client
            ${board}-drivers gcc)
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
