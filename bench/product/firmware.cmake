# The programs that `pqboot evaluate` and `pqboot project` pad, sign and run.
pqb_application(lab-sleeper ${virt_share} ${CMAKE_CURRENT_LIST_DIR}/sleeper.c)
pqb_application(lab-wake ${virt_share} WAKE ${CMAKE_CURRENT_LIST_DIR}/sleeper.c)
pqb_application(lab-reporter ${virt_share} ${CMAKE_CURRENT_LIST_DIR}/reporter.c)
foreach(function flash_write flash_erase flash_erase_block reset sleep)
    target_link_options(lab-reporter PRIVATE LINKER:--wrap=pqb_harness_${function})
endforeach()
