# The usual bootloader, but for its tables: what a port with no room for prepared keys runs.
pqb_board_bootloader(qemu-virt streamed ${PQBOOT_OUTPUT}/tests/figures
    ${PROJECT_SOURCE_DIR}/${pqb_without_prepared-keys} INSTEAD_OF ${pqb_with_prepared-keys})

# Bootloaders whose stack scripts/size must object to.
foreach(flaw deep_callback recursive)
    pqb_board_bootloader(qemu-virt ${flaw} ${PQBOOT_OUTPUT}/tests/figures
        ${CMAKE_CURRENT_LIST_DIR}/${flaw}.c INSTEAD_OF ports/qemu-common/recovery.c)
endforeach()
