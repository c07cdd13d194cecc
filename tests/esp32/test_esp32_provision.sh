#!/usr/bin/env bash
# shellcheck source=tests/esp32/common.sh
. "$PQBOOT_SOURCE/tests/esp32/common.sh"

test_provision_writes_the_files_and_prints_the_commands() {
    sign_example hello 1.0.0 v1
    expect 0 provision v1
    shows 'hand-off monitor' "esptool --chip $chip write-flash 0 'dev.flash.img'" \
        "espefuse --chip $chip .* BLOCK_KEY4 'dev.secret-key.bin' HMAC_UP"
    [ "$(stat -c %a:%s dev/secret-key.bin)" = 600:32 ] || fail "the key file is wrong"
    cmp -n "$(wc -c <dev/loader.bin)" dev/loader.bin dev/flash.img
    [ "$(wc -c <dev/loader.bin)" -le 8192 ] || fail "the loader has outgrown two sectors"
    mv dev/secret-key.bin first
    provision v1 >/dev/null
    ! cmp -s first dev/secret-key.bin || fail "two devices share a key"
}

test_a_folders_name_stays_one_word_of_a_command() {
    local folder="it's \$(a) b" words
    sign_example hello 1.0.0 v1
    expect 0 pqboot provision --json --keys "$keys" --board "$chip" --image v1 "$folder"
    mapfile -t words < <(jq -r .flash_command out | xargs printf '%s\n')
    [ "${words[-1]}" = "$folder/flash.img" ] || fail "not quoted: $(cat out)"
}

test_what_cannot_work_is_refused() {
    sign_example hello 1.0.0 v1
    expect_error 2 "rewrite all of the flash" provision v1 --handoff locked
    for sensor in 5:1:2 2:1600:1200 2:1200 2:1:2:3 2:1200:4200 two:1:2 ''; do
        expect_error 2 "GPIO:EMPTY:FULL" provision v1 --battery-adc "$sensor"
    done
    make_guest_mcuboot guest
    sign 1.0.0 guest image
    expect_error 2 "needs M-mode" provision image
    [ ! -e dev ] || fail "a refusal left a folder"
}

test_there_is_no_emulator() {
    sign_example hello 1.0.0 v1
    provision v1 >/dev/null
    cp dev/flash.img before
    expect_error 2 "no emulator for $chip" pqboot run dev
    expect_error 2 "no emulator for $chip" pqboot run dev --stage v1
    expect_error 2 "no emulator for $chip" pqboot attest dev
    cmp before dev/flash.img
}

run_tests_on_each_chip
