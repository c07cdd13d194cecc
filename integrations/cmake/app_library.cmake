# What an application needs of a board's folder: the libraries, the linker script and the
# compiler's flags. pqboot_add_port calls this.

# pqb_app_library(NAME). The target NAME-app is libpqboot.a without the C and C++ start-up, for
# pqboot's own examples.
function(pqb_app_library name)
    set(files ${pqb_application} ${pqb_kernels_${port_KERNELS}} ${pqb_sha256_${port_KERNELS}})
    if("start" IN_LIST port_WITH)
        list(APPEND files ${pqb_application_start})
    endif()
    set(port_WITH) # an application's returns are not checked
    pqb_objects(objects ${files} ${port_APP} ${port_DRIVERS})
    add_library(${name}-app STATIC EXCLUDE_FROM_ALL ${objects})
    set_target_properties(${name}-app PROPERTIES LINKER_LANGUAGE C)

    pqb_chip_addresses(addresses ${name})
    pqb_objects(runtime integrations/cmake/runtime/memory.c integrations/cmake/runtime/program.c)
    pqb_board_archive(${name}-library pqboot ${objects} ${addresses} ${runtime})
    # A board's start-up calls main, as the bootloader and the examples want. Here program.c is
    # put between the two.
    add_custom_command(TARGET ${name}-library POST_BUILD VERBATIM
        COMMAND "${CMAKE_OBJCOPY}" --redefine-sym main=pqb_run_program
            --redefine-sym pqb_application_main=main $<TARGET_FILE:${name}-library>)
    pqb_os_library(${name})

    add_custom_target(${name}-sdk ALL)
    add_dependencies(${name}-sdk ${name}-library ${name}-os)
    pqb_board_script(${name} app)

    pqb_machine_flags(flags ${port_ISA})
    list(JOIN flags " " flags)
    file(CONFIGURE OUTPUT "${port_OUTPUT}/flags.txt" CONTENT "${flags}\n")
endfunction()

# pqb_board_script(NAME KIND): puts the linker script NAME-KIND-script in the board's folder, as
# KIND.ld.
function(pqb_board_script name kind)
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${name}-${kind}-script.ld")
    add_custom_command(OUTPUT "${port_OUTPUT}/${kind}.ld" DEPENDS "${script}" VERBATIM
        COMMAND "${CMAKE_COMMAND}" -E copy "${script}" "${port_OUTPUT}/${kind}.ld")
    add_custom_target(${name}-${kind}-ld DEPENDS "${port_OUTPUT}/${kind}.ld")
    add_dependencies(${name}-${kind}-ld ${name}-${kind}-script)
    add_dependencies(${name}-sdk ${name}-${kind}-ld)
endfunction()

# pqb_board_archive(TARGET NAME OBJECT...): libNAME.a, in the board's folder.
function(pqb_board_archive target name)
    add_library(${target} STATIC ${ARGN})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C
        ARCHIVE_OUTPUT_DIRECTORY "${port_OUTPUT}")
endfunction()

# pqb_chip_addresses(OUT NAME): an object that defines the port's ADDRESSES, if it has any, so that
# an application's own linker script need not.
function(pqb_chip_addresses out name)
    set(${out} "" PARENT_SCOPE)
    if(port_ADDRESSES)
        set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}-addresses")
        pqb_linker_script(${name}-addresses "${port_ADDRESSES}")
        pqb_machine_flags(flags ${port_ISA})
        add_custom_command(OUTPUT "${stem}.o" DEPENDS "${stem}.ld" VERBATIM
            COMMAND "${CMAKE_C_COMPILER}" ${flags} -r -T "${stem}.ld" -x assembler /dev/null
                -o "${stem}.o")
        set(${out} "${stem}.o" PARENT_SCOPE)
    endif()
endfunction()

# pqb_os_library(NAME): what picolibc and g++ need of a system. It stays out of libpqboot.a, which
# must also link beside another C library. A compiler with no picolibc has no use for it.
function(pqb_os_library name)
    pqb_find_picolibc(headers)
    if(NOT headers)
        add_custom_target(${name}-os)
        return()
    endif()
    set(files streams.c endings.c cxx_new.c cxx_objects.c)
    list(TRANSFORM files PREPEND integrations/cmake/runtime/)
    set(port_OPTIONS --specs=picolibc.specs)
    pqb_objects(objects ${files})
    pqb_board_archive(${name}-os pqboot_os ${objects})
endfunction()

# Sets OUT to the folder of picolibc's headers, or to nothing if the compiler has no picolibc.
function(pqb_find_picolibc out)
    set(compiler ${CMAKE_C_COMPILER} ${CMAKE_CXX_COMPILER} ${CMAKE_ASM_COMPILER})
    list(GET compiler 0 compiler)
    execute_process(COMMAND "${compiler}" --specs=picolibc.specs -M -include picolibc.h -x c /dev/null
        OUTPUT_VARIABLE rule ERROR_QUIET)
    string(REGEX MATCH "/([^ \n\\]|\\\\ )*/picolibc\\.h" header "${rule}")
    string(REPLACE "\\ " " " header "${header}")
    cmake_path(GET header PARENT_PATH folder)
    set(${out} "${folder}" PARENT_SCOPE)
endfunction()
