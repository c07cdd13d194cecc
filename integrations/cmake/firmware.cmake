# What a project outside the tree needs to link an application for a board: one library, the linker
# script and the compiler's flags. They are read from an example, so a port lists them only once.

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

# pqb_export_board(BOARD EXAMPLE)
function(pqb_export_board board example)
    set(folder ${PQBOOT_OUTPUT}/share/pqboot/boards/${board})
    get_target_property(script ${example} LINK_DEPENDS)
    get_target_property(sources ${example} SOURCES)
    list(FILTER sources EXCLUDE REGEX "/examples/[^/]*$")
    pqb_objects_of(objects ${example})
    pqb_freestanding_library(sdk_${board} ${sources} ${objects}
        ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/runtime.c)
    set_target_properties(sdk_${board} PROPERTIES OUTPUT_NAME pqboot
        ARCHIVE_OUTPUT_DIRECTORY ${folder})

    add_custom_command(OUTPUT ${folder}/app.ld DEPENDS ${script}
        COMMAND ${CMAKE_COMMAND} -E copy ${script} ${folder}/app.ld)
    add_custom_target(sdk_${board}_script ALL DEPENDS ${folder}/app.ld)
    add_dependencies(sdk_${board}_script ${example})

    string(REGEX MATCHALL " -m[^ ]+" flags " ${CMAKE_C_FLAGS}")
    list(JOIN flags "" flags)
    string(STRIP "${flags}" flags)
    get_property(isa GLOBAL PROPERTY pqb_isa_of_${board})
    if(isa)
        string(REGEX REPLACE "-march=[^ ]+" -march=${isa} flags "${flags}")
        target_compile_options(sdk_${board} PRIVATE -march=${isa})
    endif()
    file(CONFIGURE OUTPUT ${folder}/flags.txt CONTENT "${flags}\n")
endfunction()

get_property(boards GLOBAL PROPERTY pqb_boards)
foreach(board IN LISTS boards)
    pqb_board_names(${board} hello "")
    pqb_export_board(${board} ${target})
endforeach()
