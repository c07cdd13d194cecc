include(tests/sim/targets.cmake)

pqb_sim_test(test_app_flash test_app_flash.c ../../client/flash.c)
pqb_script_tests()
