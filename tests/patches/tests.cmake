include(tests/sim/targets.cmake)

pqb_sim_test(test_patch_format test_patch_format.c samples.c)
pqb_unit_test(test_patched_download test_patched_download.c mock_release.c samples.c)
target_link_libraries(test_patched_download PRIVATE pqb_ota_checked)
target_link_options(test_patched_download PRIVATE LINKER:--wrap=pqb_coap_begin,--wrap=pqb_coap_fetch)

pqb_script_tests()
pqb_board_tests("${pqb_other_qemu_boards}" test_patch_files)
add_test(NAME patch_figures COMMAND ${CMAKE_CURRENT_LIST_DIR}/benchmark --sizes)
pqb_test_properties(patch_figures)
