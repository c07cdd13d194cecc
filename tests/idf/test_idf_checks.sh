#!/usr/bin/env bash
# What the ESP-IDF component refuses in a build. These parts of it need nothing of ESP-IDF.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"
component=$PQBOOT_SOURCE/integrations/esp-idf/pqboot
example=$PQBOOT_SOURCE/integrations/esp-idf/example

# says TEXT: the error has it, however its lines were broken.
says() {
    tr -s '\n ' ' ' <err | grep -qF -- "$1" || fail "it did not say '$1': $(cat err)"
}

# with_settings [NAME=VALUE]...: a C6 with its radios on, then the example's, then these.
with_settings() {
    {
        printf 'CONFIG_%s\n' IDF_TARGET_ESP32C6=y APP_BUILD_TYPE_APP_2NDBOOT=y MMU_PAGE_SIZE=0x10000 \
            BOOTLOADER_REGION_PROTECTION_ENABLE=y PM_POWER_DOWN_CPU_IN_LIGHT_SLEEP=y \
            BT_ENABLED=y IEEE802154_ENABLED=y
        grep -h '^CONFIG' "$example"/sdkconfig.defaults*
        printf '%s\n' "$@"
    } | sed -n 's/=y$/=1/; s/\(.*\)=n$/#undef \1/p; s/\(.*\)=\(.*\)/#undef \1\n#define \1 \2/p' >sdkconfig.h
    cc -fsyntax-only -I . "$component/settings.c"
}

test_a_wrong_setting_is_named() {
    local wrong named
    expect 0 with_settings
    while read -r wrong named; do
        expect 1 with_settings "CONFIG_$wrong"
        says "CONFIG_${named:-${wrong%=*}=}"
    done <<'END'
APP_BUILD_TYPE_APP_2NDBOOT=n
ESPTOOLPY_FLASHSIZE_2MB=y ESPTOOLPY_FLASHSIZE_4MB=y
MMU_PAGE_SIZE=0x8000
PARTITION_TABLE_CUSTOM=n
BOOTLOADER_REGION_PROTECTION_ENABLE=y
PM_POWER_DOWN_CPU_IN_LIGHT_SLEEP=y
PM_POWER_DOWN_PERIPHERAL_IN_LIGHT_SLEEP=y
ESP_SYSTEM_PANIC_PRINT_HALT=y ESP_SYSTEM_PANIC_PRINT_REBOOT=y
ESP_SYSTEM_PANIC_GDBSTUB=y ESP_SYSTEM_PANIC_PRINT_REBOOT=y
SECURE_SIGNED_APPS=y SECURE_BOOT=n
SECURE_FLASH_ENC_ENABLED=y
SECURE_ENABLE_TEE=y
BOOTLOADER_APP_ROLLBACK_ENABLE=y
NVS_ENCRYPTION=y
ULP_COPROC_ENABLED=y
ESP_PHY_MAC_BB_PD=y
ESP_WIFI_ENHANCED_LIGHT_SLEEP=y
FREERTOS_USE_TICKLESS_IDLE=y
PM_ENABLE=y
BOOTLOADER_CUSTOM_RESERVE_RTC=n
BOOTLOADER_CUSTOM_RESERVE_RTC_SIZE=0xC
BOOTLOADER_CUSTOM_RESERVE_RTC_SIZE=0x400
END
}

word() {
    printf '%b' "$(printf '%08x' "$1" | sed 's/\(..\)\(..\)\(..\)\(..\)/\\x\4\\x\3\\x\2\\x\1/')"
}

# make_table: ESP-IDF's binary table, from the lines of its CSV on the standard input.
make_table() {
    local name type offset size
    grep -v '^#' | while IFS=', ' read -r name type _ offset size; do
        case $type in app) type=0 ;; data) type=1 ;; esac
        word $((0x50AA | type << 16))
        word "$offset"
        word "$size"
        printf '%-20s' "$name" | tr ' ' '\0'
    done >table.bin
    word 0xFFFFEBEB >>table.bin
    truncate -s 3072 table.bin
}

# check_project CHIP [-DNAME=VALUE]...
check_project() {
    pqboot layout --json --board "$1" >layout.json
    cmake -DTABLE=table.bin -DTABLE_OFFSET=0x8000 -DLAYOUT=layout.json -DVERSION=1.2.3+4 \
        -DKEYS="$PWD" "${@:2}" -P "$component/check_project.cmake"
}

test_the_examples_table_fits_both_chips_to_the_last_sector() {
    printf '%s\n' 'low, data, fat, 0x10000, 0x10000' 'high, 0x40, 0, 0x3F0000, 0x10000' |
        cat "$example/partitions.csv" - | make_table
    expect 0 check_project esp32c3
    expect 0 check_project esp32c6
}

test_a_partition_in_the_bootloaders_flash_is_refused() {
    local offset size region
    while read -r offset size region; do
        echo "mine, 0x40, 0, $offset, $size" | cat "$example/partitions.csv" - | make_table
        expect 1 check_project esp32c6
        says "CONFIG_PARTITION_TABLE_CUSTOM_FILENAME: the partition at $offset overlaps the $region"
    done <<'END'
0x10000 0x11000 primary slot
0x1cf000 0x1000 primary slot
0x1d0000 0x1000 spare
0x200000 0x1000 secondary slot
0x390000 0x1000 bootloader
0x3ef000 0x2000 journal
END
    make_table <"$example/partitions.csv"
    expect 1 check_project esp32c6 -DTABLE_OFFSET=0x20000
    says CONFIG_PARTITION_TABLE_OFFSET
}

# ESP-IDF would refuse to write the mark that confirms an update, or abort at any write.
test_any_other_app_partition_is_refused_with_the_right_line() {
    local edit
    for edit in s/0x19F000/0x1A0000/ s/0x30000/0x10000/ /factory/d '/factory/a ota_0, app, 16, 0x400000, 0x100000'; do
        sed "$edit" "$example/partitions.csv" | make_table
        expect 1 check_project esp32c3
        says 'factory, app, factory, 0x30000, 0x19f000'
    done
}

test_a_version_from_git_and_missing_keys_are_named() {
    make_table <"$example/partitions.csv"
    expect 1 check_project esp32c3 -DVERSION=1a2b3c4-dirty
    says "PROJECT_VER to be a version such as 1.2.3 or 1.2.3+4, and it is '1a2b3c4-dirty'"
    expect 1 check_project esp32c3 -DKEYS="$PWD/absent"
    says CONFIG_PQBOOT_KEYS
}

# link_with SYMBOL=VALUE...
link_with() {
    printf '.globl _start\n_start: nop\n' | riscv64-unknown-elf-as -o empty.o
    printf '%s;\n' pqb_idf_ram_end=1000 pqb_idf_kept_ram_end=2000 _heap_start=1000 \
        _rtc_force_slow_end=2000 "$@" | sed 's/=/ = /' >symbols.ld
    riscv64-unknown-elf-ld empty.o -T symbols.ld -T "$component/limits.ld"
}

test_data_in_the_bootloaders_ram_and_a_wake_stub_fail_the_link() {
    expect 0 link_with
    expect 1 link_with _heap_start=1001
    says 'shared pages'
    expect 1 link_with _rtc_force_slow_end=2001
    says 'RTC data'
    expect 1 link_with esp_wake_deep_sleep=1
    says 'wake stub'
}

test_a_wake_program_links_with_the_applications_global_rtc_variables_only() {
    local cc=(riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -nostdlib -msmall-data-limit=0) name
    echo '#define RTC __attribute__((section(".rtc")))
        RTC int first = 1, kept = 2; RTC static int own = 3; int lost = 4; int *_start(void) { return &own; }' >app.c
    "${cc[@]}" -Wl,--section-start=.rtc=0x50000010 app.c -o app.elf
    expect 0 cmake -DNM=riscv64-unknown-elf-nm -DPROGRAM=app.elf -DSCRIPT=rtc.ld -P "$component/rtc_symbols.cmake"
    for name in own lost kept; do
        echo "extern int $name; int _start(void) { return $name; }" >wake.c
        expect "$([ $name = kept ] && echo 0 || echo 1)" "${cc[@]}" wake.c rtc.ld -o wake.elf
    done
    riscv64-unknown-elf-nm wake.elf | grep -q '^50000014 . kept$'
}

run_tests
