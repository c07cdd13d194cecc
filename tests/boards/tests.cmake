pqb_unit_test(test_board_plans test_plans.c)
pqb_script_tests()
