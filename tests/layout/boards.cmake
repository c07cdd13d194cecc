pqb_applications(^qemu keeper ${PQBOOT_OUTPUT}/tests/apps ${CMAKE_CURRENT_LIST_DIR}/keeper.c
    ${example_console} ${PROJECT_SOURCE_DIR}/examples/attempt.c
    ${PROJECT_SOURCE_DIR}/examples/attempt_trap.S)
