# Stops the build at each setting that cannot work, by name.

# pqboot_refuse(WHY SETTING...)
function(pqboot_refuse why)
    foreach(setting ${ARGN})
        if(CONFIG_${setting})
            message(SEND_ERROR "pqboot: turn CONFIG_${setting} off: ${why}.")
        endif()
    endforeach()
endfunction()

pqboot_refuse("the bootloader locks the PMP entries that Zephyr would use, and the monitor hides all"
    RISCV_PMP USERSPACE)
pqboot_refuse("the bootloader starts one core" SMP)
pqboot_refuse("it would stop the trial's watchdog" WDT_DISABLE_AT_BOOT)
pqboot_refuse("pqboot swaps one plain image into the primary slot, and reverts it unless confirmed"
    MCUBOOT_BOOTLOADER_MODE_SINGLE_APP MCUBOOT_BOOTLOADER_MODE_OVERWRITE_ONLY
    MCUBOOT_BOOTLOADER_MODE_DIRECT_XIP MCUBOOT_BOOTLOADER_MODE_DIRECT_XIP_WITH_REVERT
    MCUBOOT_BOOTLOADER_MODE_RAM_LOAD MCUBOOT_BOOTLOADER_MODE_RAM_LOAD_WITH_REVERT
    MCUBOOT_BOOTLOADER_MODE_FIRMWARE_UPDATER MCUBOOT_ENCRYPTION_KEY_FILE)
if(CONFIG_UPDATEABLE_IMAGE_NUMBER GREATER 1)
    message(SEND_ERROR "pqboot: set CONFIG_UPDATEABLE_IMAGE_NUMBER to 1: there is one image.")
endif()

if(CONFIG_PQBOOT_MONITOR)
    set(or "If every device is `locked`, turn CONFIG_PQBOOT_MONITOR off instead")
    pqboot_refuse("the monitor gives no floating point or vectors. ${or}" FPU RISCV_ISA_EXT_V)
    pqboot_refuse("no code runs from RAM under the monitor. ${or}" CODE_DATA_RELOCATION LLEXT)
    pqboot_refuse("the monitor does not give the CLIC's registers. ${or}" RISCV_HAS_CLIC)
endif()

if(NOT CONFIG_PQBOOT_OWN_PORT)
    if(NOT CONFIG_PQBOOT_BOARD STREQUAL qemu-virt OR CONFIG_64BIT)
        message(SEND_ERROR "pqboot: turn CONFIG_PQBOOT_OWN_PORT on: the module has drivers for "
            "32-bit qemu-virt only.")
    elseif(NOT CONFIG_XIP)
        message(SEND_ERROR "pqboot: turn CONFIG_XIP on: the image runs from the primary slot.")
    endif()
endif()
