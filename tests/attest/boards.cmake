pqb_applications(^qemu- asker ${PQBOOT_OUTPUT}/tests/apps ${CMAKE_CURRENT_LIST_DIR}/asker.c
    ${example_console})
