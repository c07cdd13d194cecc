set(wake_out ${PQBOOT_OUTPUT}/tests/wake)
pqb_applications(^qemu- errand-wake ${wake_out} WAKE ${CMAKE_CURRENT_LIST_DIR}/errand_wake.c)
pqb_applications(^qemu- first-look-wake ${wake_out} WAKE ${CMAKE_CURRENT_LIST_DIR}/first_look.S)

# The intruder's own attempts, with other ways to make and survive them.
pqb_board_application(qemu-virt intruder-wake ${wake_out} WAKE ${examples}/intruder.c
    ${examples}/intruder_monitor.c ${examples}/attempt_trap.S ${example_console}
    ${CMAKE_CURRENT_LIST_DIR}/attempt_awake.c)
if(TARGET intruder-wake)
    target_compile_definitions(intruder-wake PRIVATE pqb_monitor_call=attempt_monitor_call)
endif()
