# The suite is built for each board whose name matches, as tests/conformance/BOARD/conformance.bin.
set(PQBOOT_CONFORMANCE ^qemu- CACHE STRING "The boards that the conformance suite is built for")

get_property(boards GLOBAL PROPERTY pqb_boards)
list(FILTER boards INCLUDE REGEX ${PQBOOT_CONFORMANCE})
foreach(board IN LISTS boards)
    set(sources main.c flash.c pmp.c probe.S)
    if(board MATCHES ^qemu-)
        list(APPEND sources on_harness.c)
    endif()
    list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
    pqb_board_bootloader(${board} conformance ${PQBOOT_OUTPUT}/tests/conformance/${board}
        ${sources} ${example_console} INSTEAD_OF firmware/bootloader/main.c)
    # A board's linker script asks for the size of a boot's buffers, and the suite has none.
    pqb_board_names(${board} conformance "")
    target_link_options(${target} PRIVATE LINKER:--defsym=__scratch_size=0)
    # The application's side of the port has the console.
    target_link_libraries(${target} PRIVATE ${board}-app)
endforeach()
