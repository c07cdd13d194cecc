# What the ESP32 ports share. Each chip's firmware.cmake calls pqb_esp32_port.

# pqb_esp32_port(CHIP ISA): the board, the loader that the mask ROM starts, and the wake stage.
function(pqb_esp32_port chip isa)
    set(drivers console.c efuse.c exit.S flash.c sleep.c register_edits.c watchdog.c)
    set(start esp_start.S runtime_start.c)
    set(boot app_load.c chip.c costs.c enter.S epoch_fuses.c flash_cache.c inputs.c port.c
        report.c secret.c sha256_engine.c)
    set(loader battery.c flash_cache.c flash_part.c inputs.c loader.c pins.c sha256_engine.c)
    set(wake epoch_fuses.c flash_cache.c inputs.c secret.c sha256_engine.c wake_stage.c
        wake_handoff.S wake_vectors.S)
    set(app app_board.c wake_start.S)
    foreach(files drivers start boot loader wake app)
        list(TRANSFORM ${files} PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
    endforeach()
    set(own ${CMAKE_CURRENT_LIST_DIR})
    list(APPEND drivers ${own}/clocks.c ${own}/drivers.c ${own}/power_down.c)

    # The bootloader issues tickets, and the wake stage takes them.
    set(tickets ${pqb_wake_tickets})
    list(TRANSFORM tickets PREPEND ${pqb_root}/)

    pqboot_add_port(${chip} ISA ${isa} KERNELS rv32 ADDRESSES chip.ld
        WITH prepared-keys key-ram recovery services monitor block-erase checked-returns
        WITHOUT virtual-core
        OWN start sha256 wake
        BOOT_SCRIPT boot.ld APP_SCRIPT app.ld WAKE_SCRIPT wake.ld
        DRIVERS ${drivers}
        BOOT handoff.c ${start} ${boot} ${tickets}
        APP ${start} ${app})

    pqb_recall_port(${chip})
    set(library ${pqb_library})
    list(FILTER library INCLUDE REGEX "^lib/(crypto|format|store)/")
    list(REMOVE_ITEM library lib/crypto/source.c) # see wake_stage.c
    set(both ${library} ${pqb_with_checked-returns} ${own}/handoff.c ${drivers})
    pqb_esp32_program(loader ${own}/loader.ld ${both} ${own}/begin.c ${loader} ${start})
    pqb_esp32_program(wake-stage ${own}/wake_stage.ld ${both} ${wake} ${pqb_wake_path}
        ${pqb_kernels_rv32} arch/riscv/handoff.S arch/riscv/pmp_registers.S arch/riscv/runtime.c
        arch/riscv/stop.S)
    target_link_options(${chip}-wake-stage PRIVATE LINKER:--wrap=pqb_handoff_locked)
    add_dependencies(${chip}-loader ${chip}-wake-stage)
endfunction()

# pqb_esp32_program(NAME SCRIPT FILE...): in the board's folder.
function(pqb_esp32_program name script)
    pqb_objects(objects ${ARGN})
    pqb_linker_script(${chip}-${name}-script ${script})
    pqb_program(${chip}-${name} ${chip}-${name}-script ${port_OUTPUT} NAME ${name} ${objects}
        ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/rom_calls.S)
    target_link_libraries(${chip}-${name} PRIVATE gcc)

    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${own}/chip.ld)
    file(STRINGS ${own}/chip.ld functions REGEX "^pqb_rom_[a-z0-9_]+ = 0x4000")
    list(TRANSFORM functions REPLACE " .*" "")
    list(JOIN functions "," names)
    list(TRANSFORM functions PREPEND LINKER:--wrap=)
    target_compile_definitions(${chip}-${name} PRIVATE ROM_FUNCTIONS=${names})
    target_link_options(${chip}-${name} PRIVATE ${functions})
endfunction()
