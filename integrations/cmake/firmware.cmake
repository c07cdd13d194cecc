# What a project outside the tree needs to link an application for a board: the libraries, the linker
# script and the compiler's flags. They are read from an example, so a port lists them only once.
set(sdk_runtime ${CMAKE_CURRENT_LIST_DIR}/runtime)

# pqb_objects_of(OUT TARGET): the objects of every library that the target links, at any depth.
function(pqb_objects_of out target)
    set(objects)
    get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
    foreach(library IN LISTS libraries)
        if(TARGET ${library})
            pqb_objects_of(deeper ${library})
            list(APPEND objects $<TARGET_OBJECTS:${library}> ${deeper})
        endif()
    endforeach()
    list(REMOVE_DUPLICATES objects)
    set(${out} ${objects} PARENT_SCOPE)
endfunction()

# pqb_chip_addresses(OUT BOARD [FLAG...]): an object that defines the addresses in the port's chip.ld, if it
# has one, so that an application's own linker script need not.
function(pqb_chip_addresses out board)
    set(${out} "" PARENT_SCOPE)
    if(EXISTS ${PROJECT_SOURCE_DIR}/ports/${board}/chip.ld)
        set(name ${PROJECT_BINARY_DIR}/${board}-addresses)
        pqb_linker_script(${board}-addresses ${PROJECT_SOURCE_DIR}/ports/${board}/chip.ld)
        separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS} ${ARGN}")
        add_custom_command(OUTPUT ${name}.o DEPENDS ${name}.ld
            COMMAND ${CMAKE_C_COMPILER} ${flags} -r -T ${name}.ld -x assembler /dev/null -o ${name}.o)
        set(${out} ${name}.o PARENT_SCOPE)
    endif()
endfunction()

# pqb_export_os_library(BOARD FOLDER): what picolibc and g++ need of a system. It stays out of
# libpqboot.a, which must also link beside another C library.
function(pqb_export_os_library board folder)
    set(sources streams.c endings.c cxx_new.c cxx_objects.c)
    list(TRANSFORM sources PREPEND ${sdk_runtime}/)
    pqb_freestanding_library(sdk_${board}_os ${sources})
    target_compile_options(sdk_${board}_os PRIVATE --specs=picolibc.specs)
    set_target_properties(sdk_${board}_os PROPERTIES OUTPUT_NAME pqboot_os
        ARCHIVE_OUTPUT_DIRECTORY ${folder})
endfunction()

# pqb_export_board(BOARD EXAMPLE)
function(pqb_export_board board example)
    set(folder ${PQBOOT_OUTPUT}/share/pqboot/boards/${board})
    get_target_property(script ${example} LINK_DEPENDS)
    get_target_property(sources ${example} SOURCES)
    list(FILTER sources EXCLUDE REGEX "/examples/[^/]*$")
    pqb_objects_of(objects ${example})
    get_property(isa GLOBAL PROPERTY pqb_isa_of_${board})
    list(TRANSFORM isa PREPEND -march= OUTPUT_VARIABLE march)
    pqb_chip_addresses(addresses ${board} ${march})
    pqb_freestanding_library(sdk_${board} ${sources} ${objects} ${addresses}
        ${sdk_runtime}/memory.c ${sdk_runtime}/program.c)
    set_target_properties(sdk_${board} PROPERTIES OUTPUT_NAME pqboot
        ARCHIVE_OUTPUT_DIRECTORY ${folder})
    # A board's start-up calls main, as the bootloader and the examples want. Here program.c is
    # put between the two.
    add_custom_command(TARGET sdk_${board} POST_BUILD
        COMMAND ${CMAKE_OBJCOPY} --redefine-sym main=pqb_run_program
            --redefine-sym pqb_application_main=main $<TARGET_FILE:sdk_${board}>)
    pqb_export_os_library(${board} ${folder})

    add_custom_command(OUTPUT ${folder}/app.ld DEPENDS ${script}
        COMMAND ${CMAKE_COMMAND} -E copy ${script} ${folder}/app.ld)
    add_custom_target(sdk_${board}_script ALL DEPENDS ${folder}/app.ld)
    add_dependencies(sdk_${board}_script ${example})

    string(REGEX MATCHALL " -m[^ ]+" flags " ${CMAKE_C_FLAGS}")
    list(JOIN flags "" flags)
    string(STRIP "${flags}" flags)
    if(isa)
        string(REGEX REPLACE "-march=[^ ]+" ${march} flags "${flags}")
        target_compile_options(sdk_${board} PRIVATE ${march})
        target_compile_options(sdk_${board}_os PRIVATE ${march})
    endif()
    file(CONFIGURE OUTPUT ${folder}/flags.txt CONTENT "${flags}\n")
endfunction()

get_property(boards GLOBAL PROPERTY pqb_boards)
foreach(board IN LISTS boards)
    pqb_board_names(${board} hello "")
    pqb_export_board(${board} ${target})
endforeach()
