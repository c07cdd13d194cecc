# Memory above the bootloader on two boards, and below it on the third.
set(stray_boards qemu-virt qemu-virt64 qemu-sifive-u)
set(stray_places 0x80020000 0x80020000 0x8000000)
foreach(board place IN ZIP_LISTS stray_boards stray_places)
    if(TARGET ${board}-boot)
        pqb_board_bootloader(${board} stray_return ${PQBOOT_OUTPUT}/tests/glitch/${board}
            ${CMAKE_CURRENT_LIST_DIR}/stray_return.S INSTEAD_OF firmware/bootloader/main.c)
        pqb_board_names(${board} stray_return "")
        target_compile_definitions(${target} PRIVATE OUTSIDE=${place})
        target_link_options(${target} PRIVATE LINKER:--defsym=__scratch_size=0)
    endif()
endforeach()
