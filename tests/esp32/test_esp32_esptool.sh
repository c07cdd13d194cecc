#!/usr/bin/env bash
# Espressif's own tools judge our files, and make an application in ESP-IDF's format.
# shellcheck source=tests/esp32/common.sh
. "$PQBOOT_SOURCE/tests/esp32/common.sh"
tools=$PQBOOT_BUILD/esptool/bin
[ -x "$tools/esptool" ] || skip "scripts/test installs esptool only with micromamba, mamba or conda"

test_image_info_accepts_the_loader_and_the_flash_image() {
    sign_example hello 1.0.0 v1
    provision v1 >/dev/null
    for file in loader.bin flash.img; do
        expect 0 "$tools/esptool" image-info dev/$file
        shows "type: ESP32-C${chip: -1}" 'Flash size: 4MB' 'Checksum: .* (valid)' 'hash: .* (valid)'
    done
}

# With --virt, the fuses are a file.
test_espefuse_takes_the_printed_command_and_protects_the_key() {
    local words
    sign_example hello 1.0.0 v1
    expect 0 provision v1 --json
    mapfile -t words < <(jq -r .fuse_command out | xargs printf '%s\n')
    local fuses=("$tools/espefuse" --chip "$chip" --virt --path-efuse-file fuses --do-not-confirm)
    expect 0 "${fuses[@]}" "${words[@]:5}"
    expect 0 "${fuses[@]}" summary --format json --file summary
    jq -e '.KEY_PURPOSE_4.value == "HMAC_UP" and .BLOCK_KEY4.readable == false' summary >/dev/null
}

test_an_idf_application_starts_as_an_update() {
    expect 0 "$tools/esptool" --chip "$chip" elf2image --flash-size 4MB -o guest \
        "$PQBOOT_BUILD/tests/apps/$chip/guest-idf.elf"
    sign_example hello 1.0.0 v1
    sign 2.0.0 guest v2 --confirm
    provision_locked v1 >/dev/null
    stage v2
    power_on
    shows 'update=3 ' 'guest: constants data kept'

    # Signing it again does not move it again, and the other chip refuses it.
    sign 3.0.0 v2 v3 2>/dev/null
    cmp -i $((0x10000)):0 -n "$(wc -c <guest)" v3 guest
    expect_error 2 "another chip" pqboot sign --keys "$keys" --version 2.0.0 guest v2 \
        --board "esp32c$((9 - ${chip: -1}))"
}

run_tests_on_each_chip
