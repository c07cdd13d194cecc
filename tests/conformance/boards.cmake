# The suite is built for each board whose name matches, as tests/conformance/BOARD/conformance.bin.
set(PQBOOT_CONFORMANCE ^qemu- CACHE STRING "The boards that the conformance suite is built for")

get_property(boards GLOBAL PROPERTY pqb_boards)
list(FILTER boards INCLUDE REGEX ${PQBOOT_CONFORMANCE})
foreach(board IN LISTS boards)
    pqb_board_names(${board} conformance "")
    pqb_conformance_suite(${target} ${board} ${PQBOOT_OUTPUT}/tests/conformance/${board})
endforeach()
