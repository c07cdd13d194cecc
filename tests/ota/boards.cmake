pqb_applications(^qemu-virt$ checkin-meter ${PQBOOT_OUTPUT}/tests/apps
    ${CMAKE_CURRENT_LIST_DIR}/checkin_meter.c ${example_console})
