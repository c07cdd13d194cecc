include(tests/sim/targets.cmake)

pqb_sim_test(test_formats test_formats.c)
