include(tests/sim/targets.cmake)

pqb_sim_test(test_ticket test_ticket.c)
pqb_script_tests()
pqb_board_tests("${pqb_other_qemu_boards}" test_wake_programs)
