pqb_applications(. carrier ${PQBOOT_OUTPUT}/tests/apps ${CMAKE_CURRENT_LIST_DIR}/carrier.c
    ${example_console})
