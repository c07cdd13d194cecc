include(tests/sim/targets.cmake)

pqb_script_tests()
