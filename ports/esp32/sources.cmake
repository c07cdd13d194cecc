# What the ESP32 ports share. Each chip's firmware.cmake calls pqb_esp32_port.

# pqb_esp32_port(CHIP ISA): the board, and the loader that the mask ROM starts.
function(pqb_esp32_port chip isa)
    set(drivers console.c efuse.c exit.S flash.c sleep.c register_edits.c watchdog.c)
    set(start esp_start.S runtime_start.c)
    set(boot app_load.c chip.c costs.c enter.S epoch_fuses.c flash_cache.c port.c
        report.c secret.c sha256_engine.c)
    set(loader battery.c flash_cache.c flash_part.c loader.c pins.c sha256_engine.c)
    set(app app_board.c)
    foreach(files drivers start boot loader app)
        list(TRANSFORM ${files} PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
    endforeach()
    set(own ${CMAKE_CURRENT_LIST_DIR})
    list(APPEND drivers ${own}/clocks.c ${own}/drivers.c ${own}/power_down.c)

    pqboot_add_port(${chip} ISA ${isa} KERNELS rv32 ADDRESSES chip.ld
        WITH prepared-keys key-ram recovery services monitor block-erase checked-returns
        WITHOUT virtual-core wake
        OWN start sha256
        BOOT_SCRIPT boot.ld APP_SCRIPT app.ld
        DRIVERS ${drivers}
        BOOT handoff.c ${start} ${boot}
        APP ${start} ${app})

    pqb_recall_port(${chip})
    set(library ${pqb_library})
    list(FILTER library INCLUDE REGEX "^lib/crypto/")
    pqb_objects(objects ${library} ${pqb_with_checked-returns} ${own}/begin.c ${loader} ${start}
        ${drivers})
    pqb_linker_script(${chip}-loader-script ${own}/loader.ld)
    pqb_program(${chip}-loader ${chip}-loader-script ${port_OUTPUT} NAME loader ${objects})
    target_link_libraries(${chip}-loader PRIVATE gcc)
endfunction()
