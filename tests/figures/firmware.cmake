# The usual bootloader, but for its tables: what a port with no room for prepared keys runs.
pqb_board_bootloader(qemu-virt streamed ${PQBOOT_OUTPUT}/tests/figures
    ${PROJECT_SOURCE_DIR}/${pqb_without_prepared-keys} INSTEAD_OF ${pqb_with_prepared-keys})

# Bootloaders whose stack scripts/size must object to.
pqb_board_bootloader(qemu-virt deep_callback ${PQBOOT_OUTPUT}/tests/figures
    ${CMAKE_CURRENT_LIST_DIR}/deep_callback.c INSTEAD_OF ports/qemu-common/report.c)
pqb_board_bootloader(qemu-virt recursive ${PQBOOT_OUTPUT}/tests/figures
    ${CMAKE_CURRENT_LIST_DIR}/recursive.c INSTEAD_OF firmware/bootloader/recover.c)
