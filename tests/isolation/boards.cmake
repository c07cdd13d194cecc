set(isolation ${CMAKE_CURRENT_LIST_DIR})
set(isolation_out ${PQBOOT_OUTPUT}/tests/isolation)

pqb_applications(^qemu-virt tasks ${isolation_out} ${isolation}/tasks.c ${isolation}/tasks_switch.S
    ${example_console})
pqb_applications(^qemu-virt use-client ${isolation_out} ${isolation}/client.c ${example_console})
pqb_applications(^qemu-virt show-core ${isolation_out} ${isolation}/core.c
    ${isolation}/status.S ${example_console} ${examples}/attempt.c ${examples}/attempt_trap.S)
pqb_applications(^qemu- first-look ${isolation_out} ${isolation}/first_look.S)
pqb_board_application(qemu-sifive-u trespasser ${isolation_out} ${isolation}/trespasser.c
    ${example_console} ${examples}/attempt.c ${examples}/attempt_trap.S)
