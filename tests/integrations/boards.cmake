set(rtos ${PROJECT_SOURCE_DIR}/integrations/rtos)
pqb_application(updater ${PQBOOT_OUTPUT}/tests/apps ${CMAKE_CURRENT_LIST_DIR}/updater.c
    ${rtos}/flash.c ${rtos}/reason.c ${example_console})
pqb_application(bare-sample ${PQBOOT_OUTPUT}/tests/apps ${CMAKE_CURRENT_LIST_DIR}/bare_sample.c
    ${rtos}/polled_link.c ${rtos}/reason.c ${rtos}/sample.c ${example_console})
