pqb_script_tests()
