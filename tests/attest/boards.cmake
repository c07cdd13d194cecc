pqb_applications(^qemu- asker ${PQBOOT_OUTPUT}/tests/apps ${CMAKE_CURRENT_LIST_DIR}/asker.c
    ${example_console})
pqb_applications(. crasher ${PQBOOT_OUTPUT}/tests/apps ${CMAKE_CURRENT_LIST_DIR}/crasher.c
    ${example_console})
