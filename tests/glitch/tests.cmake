# The campaign is built without sanitizers, which would make it several times slower.
pkg_check_modules(UNICORN REQUIRED IMPORTED_TARGET unicorn)
pqb_glob(glitch_sources tests/glitch/*.c)
add_executable(glitch_skip ${glitch_sources})
target_link_libraries(glitch_skip PRIVATE pqb_host PkgConfig::UNICORN)
set_target_properties(glitch_skip PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_test(NAME glitch_campaign COMMAND ${CMAKE_CURRENT_LIST_DIR}/campaign --each 1 --sample 5)
pqb_test_properties(glitch_campaign)

pqb_script_tests()
pqb_board_tests("${pqb_other_qemu_boards}" test_checked_returns)
