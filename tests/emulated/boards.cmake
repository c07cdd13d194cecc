foreach(name alarmed hang patient reader reporter sleeper)
    pqb_applications(^qemu- ${name} ${PQBOOT_OUTPUT}/tests/apps ${CMAKE_CURRENT_LIST_DIR}/${name}.c
        ${example_console})
endforeach()
pqb_applications(^qemu- eraser ${PQBOOT_OUTPUT}/tests/apps ${CMAKE_CURRENT_LIST_DIR}/eraser.c
    ${example_console})
