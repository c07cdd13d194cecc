#!/usr/bin/env bash
# The parts of the Zephyr and NuttX builds that need nothing of those systems.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"
integrations=$PQBOOT_SOURCE/integrations

# names TEXT: the error has it, however its lines were broken.
names() {
    tr -s '\n ' ' ' <err | grep -qF -- "$1" || fail "it did not say '$1': $(cat err)"
}

test_the_listed_sources_need_no_other_file_of_ours() {
    local sources
    mapfile -t sources < <(sed "s|^|$PQBOOT_SOURCE/|" "$PQBOOT_SOURCE/client/sources.txt" \
        "$integrations"/rtos/{sources,qemu-virt}.txt)
    riscv64-unknown-elf-gcc -march=rv32imac -misa-spec=2.2 -mabi=ilp32 -nostdlib -r -o all.o \
        -isystem /usr/lib/picolibc/riscv64-unknown-elf/include -I "$PQBOOT_SOURCE/include" \
        -iquote "$PQBOOT_SOURCE" "${sources[@]}" "$integrations/rtos/sample.c"
    riscv64-unknown-elf-nm all.o >symbols
    grep -q ' T pqb_rtos_board_link' symbols
    diff /dev/null <(grep ' U pqb_' symbols)
}

# zephyr [NAME=VALUE]...: checks the snippet's settings, and then these.
zephyr() {
    local settings=(PQBOOT_BOARD=qemu-virt PQBOOT_MONITOR=y XIP=y "$@")
    cmake "${settings[@]/#/-DCONFIG_}" -P "$integrations/zephyr/settings.cmake"
}

# nuttx [NAME=VALUE]...: checks the sample's settings, and then these, as NuttX's link does.
nuttx() {
    {
        cat "$integrations/nuttx/qemu-virt/configs/sample/defconfig"
        printf 'CONFIG_%s\n' PQBOOT_MONITOR=y BOARD_ASSERT_RESET_VALUE=1 "$@"
        echo "include $integrations/nuttx/pqboot.mk"
        echo "nuttx: ; @:"
    } | make --file - nuttx
}

# refuses SYSTEM NAME=VALUE...: each stops the build, by name.
refuses() {
    local setting
    for setting in "${@:2}"; do
        if "$1" "$setting" 2>err; then fail "$1 took $setting"; fi
        names "CONFIG_${setting%=*} "
    done
}

test_a_wrong_setting_of_zephyrs_is_named() {
    expect 0 zephyr
    refuses zephyr RISCV_PMP=y USERSPACE=y SMP=y WDT_DISABLE_AT_BOOT=y XIP= FPU=y LLEXT=y \
        CODE_DATA_RELOCATION=y MCUBOOT_BOOTLOADER_MODE_OVERWRITE_ONLY=y UPDATEABLE_IMAGE_NUMBER=2
    expect 0 zephyr PQBOOT_MONITOR= FPU=y LLEXT=y
}

test_a_wrong_setting_of_nuttxs_is_named() {
    expect 0 nuttx
    expect 0 nuttx RAM_SIZE=0x34000 BOARD_RESET_ON_ASSERT=1
    refuses nuttx BUILD_PROTECTED=y SMP=y ARCH_FPU=y ELF=y MCUBOOT_OVERWRITE_ONLY=y \
        BOARD_RESET_ON_ASSERT=0 BOARD_ASSERT_RESET_VALUE=0 RAM_START=0x80000000 RAM_SIZE=262144
    expect 0 nuttx PQBOOT_MONITOR= ARCH_FPU=y ELF=y
}

nuttx_on_esp32() {
    nuttx ARCH_CHIP_QEMU_RV32= 'ESPRESSIF_CHIP_SERIES="esp32c3"' ESPRESSIF_BOOTLOADER_MCUBOOT=y \
        INTELHEX_BINARY=y ESPRESSIF_SPIFLASH=y ESPRESSIF_MTD=y \
        ESPRESSIF_OTA_PRIMARY_SLOT_OFFSET=0x20000 "$@"
}

test_a_wrong_setting_of_nuttxs_on_an_esp32_is_named() {
    expect 0 nuttx_on_esp32
    refuses nuttx_on_esp32 ESPRESSIF_RWDT=y ESPRESSIF_REGION_PROTECTION=y PM=y \
        ESPRESSIF_BOOTLOADER_MCUBOOT= ESPRESSIF_OTA_PRIMARY_SLOT_OFFSET=0x10000
}

# partitions SLOT1_OFFSET STORAGE_SIZE: checks a devicetree, through stand-ins for Zephyr's functions.
partitions() {
    printf '%s\n' '[layout]' 'format = 1' '[slots]' 'size = 512K' '[partition storage]' 'size = 16K' \
        >layout.ini
    cat >check.cmake <<END
set(slot0_partition 0x100000 0x80000)
set(slot1_partition $1 0x80000)
set(storage_partition 0x180000 $2)
macro(dt_nodelabel out keyword label)
    set(\${out} \${label})
endmacro()
macro(dt_reg_addr out keyword node)
    list(GET \${node} 0 \${out})
endmacro()
macro(dt_reg_size out keyword node)
    list(GET \${node} 1 \${out})
endmacro()
include($integrations/zephyr/partitions.cmake)
END
    cmake -DPQBOOT_COMMAND="$PQBOOT" -DCONFIG_PQBOOT_BOARD=qemu-virt -Dlayout=layout.ini -P check.cmake
}

test_zephyrs_partitions_must_be_the_layouts() {
    expect 0 partitions 0x200000 0x4000
    expect 1 partitions 0x2c0000 0x8000
    names 'slot1_partition needs reg = <0x200000 0x80000>'
    names 'storage_partition needs reg = <0x180000 0x4000>'
}

run_tests
