set(esp32_tests ${CMAKE_CURRENT_LIST_DIR})
set(esp32_test_apps ${PQBOOT_OUTPUT}/tests/apps)
set(esp32_test_chips esp32c6 esp32c3)
set(esp32_test_hmacs 0x6008D000 0x6003E000)

# pqb_esp32_guest(CHIP NAME FORMAT SOURCE [DEFINITION...]): an application with nothing of pqboot's.
function(pqb_esp32_guest chip name format source)
    set(guest ${chip}-${name})
    file(CONFIGURE OUTPUT ${guest}.ld.in
        CONTENT "#include \"ports/${chip}/map.h\"\n#include \"tests/esp32/guest_${format}.ld\"\n")
    pqb_linker_script(${guest}-script ${PROJECT_BINARY_DIR}/${guest}.ld.in)
    add_executable(${guest} ${esp32_tests}/${source})
    add_dependencies(${guest} ${guest}-script)
    target_compile_definitions(${guest} PRIVATE ${ARGN})
    target_compile_options(${guest} PRIVATE -Os -ffreestanding)
    target_link_options(${guest} PRIVATE -nostdlib -T ${PROJECT_BINARY_DIR}/${guest}-script.ld
        LINKER:--no-warn-rwx-segments)
    set_target_properties(${guest} PROPERTIES OUTPUT_NAME ${name} SUFFIX .elf
        RUNTIME_OUTPUT_DIRECTORY ${esp32_test_apps}/${chip}
        LINK_DEPENDS ${PROJECT_BINARY_DIR}/${guest}-script.ld)
endfunction()

foreach(chip hmac IN ZIP_LISTS esp32_test_chips esp32_test_hmacs)
    pqb_esp32_guest(${chip} guest-idf idf guest.c)
    pqb_esp32_guest(${chip} guest-mcuboot mcuboot guest.c)
    pqb_esp32_guest(${chip} guest-sleeps mcuboot rtos_guest.c GUEST_${chip} GUEST_PANICS=0)
    pqb_esp32_guest(${chip} guest-panics mcuboot rtos_guest.c GUEST_${chip} GUEST_PANICS=1)

    pqb_board_application(${chip} sleeper ${esp32_test_apps} ${esp32_tests}/sleeper.c)
    pqb_board_application(${chip} visitor ${esp32_test_apps} ${esp32_tests}/visitor.c
        ${PROJECT_SOURCE_DIR}/examples/console.c)
    target_link_options(${chip}-visitor PRIVATE LINKER:--defsym=hmac_registers=${hmac})
    pqb_board_application(${chip} reader ${esp32_test_apps}
        ${PROJECT_SOURCE_DIR}/tests/emulated/reader.c ${PROJECT_SOURCE_DIR}/examples/console.c)
    set(prowler ${esp32_tests}/prowler.c ${PROJECT_SOURCE_DIR}/examples/console.c)
    pqb_board_application(${chip} prowler ${esp32_test_apps} ${prowler})
    pqb_board_application(${chip} prowler-wake ${esp32_test_apps} WAKE ${prowler})
    pqb_board_application(${chip} napper ${esp32_test_apps} ${esp32_tests}/napper.c
        ${PROJECT_SOURCE_DIR}/examples/console.c)
endforeach()
