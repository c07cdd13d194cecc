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

test_the_ratchets_first_value_is_in_one_file_which_its_command_deletes() {
    sign_example hello 1.0.0 v1
    expect 0 pqboot provision --json --keys "$keys" --board "$chip" --image v1 dev
    [ "$(stat -c %a:%s dev/ratchet.img)" = 600:8192 ] || fail "the ratchet's file is wrong"
    [ "$(grep -rla PQR1 dev | grep -v -e flash.img)" = dev/ratchet.img ]
    cmp <(tail -c +$((0x3EE000 + 1)) dev/flash.img | head -c 8192 | tr -d '\377') /dev/null
    local command
    command=$(jq -r .ratchet_command out)
    expect 1 bash -c "esptool() { false; }; $command"
    [ -e dev/ratchet.img ] || fail "it was deleted unwritten"
    expect 0 bash -c "esptool() { echo \"\$*\"; }; $command"
    grep -qx -- "--chip $chip write-flash 0x3EE000 dev/ratchet.img" out
    [ ! -e dev/ratchet.img ]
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

test_a_pin_speed_or_epoch_that_cannot_work_is_refused() {
    local pin
    sign_example hello 1.0.0 v1
    for pin in 5 5:up :low five:low 5:low:1 ''; do
        expect_error 2 "--tamper-pin: '$pin' is not" provision v1 --tamper-pin "$pin"
    done
    for pin in 12 16 24 32; do
        expect_error 2 "has no GPIO$pin, or needs it" provision v1 --recovery-pin "$pin:low"
    done
    expect_error 2 "has taken GPIO5" provision v1 --recovery-pin 5:low --tamper-pin 5:HIGH
    expect_error 2 "has taken GPIO2" provision v1 --battery-adc 2:1:2 --tamper-pin 2:high
    expect_error 2 "--flash-speed: 'octal' is not" provision v1 --flash-speed octal
    [ "$chip" = esp32c6 ] || expect_error 2 "is not slow" provision v1 --flash-speed quad
    expect_error 2 "burns no fuse" provision v1 --development --burn-epochs
    pqboot bundle --keys "$keys" --policy default --epoch 16 late >/dev/null
    expect_error 2 "has eFuses for up to 15" pqboot provision --keys "$keys" --board "$chip" \
        --bundle late --image v1 --burn-epochs dev
    expect_error 2 "not an ESP32" pqboot provision --keys "$keys" --image v1 --burn-epochs dev
    [ ! -e dev ] || fail "a refusal left a folder"
}

# set_kept_segment FILE OFFSET SIZE: the last segment of MCUboot's load header.
set_kept_segment() {
    printf '%b' "$(printf '\\x%02x' $(($2 & 255)) $(($2 >> 8)) 0 0 "$3" 0 0 0)" |
        dd of="$1" bs=1 seek=48 conv=notrunc status=none
}

test_an_empty_rtc_section_past_the_end_is_added_but_a_cut_one_is_refused() {
    make_guest_mcuboot guest
    local end=$((0x200 + $(wc -c <guest)))
    set_kept_segment guest $((end + 4)) 16
    expect 0 pqboot sign --json --keys "$keys" --board "$chip" --version 1.0.0 guest v1
    expect_json ".payload_size == $((end + 20 - 0x200))"
    provision_locked v1 >/dev/null
    set_kept_segment guest $((end - 4)) 16
    expect_error 2 "not inside the signed payload" sign 1.0.0 guest cut
    set_kept_segment guest "$end" 64
    expect_error 2 "not inside the signed payload" sign 1.0.0 guest cut
}

test_an_mcuboot_application_is_signed_alike_from_its_binary_elf_and_hex() {
    local elf=$PQBOOT_BUILD/tests/apps/$chip/guest-mcuboot.elf input
    riscv64-unknown-elf-objcopy -O binary --gap-fill 0xFF "$elf" guest
    riscv64-unknown-elf-objcopy -O ihex "$elf" guest.hex
    sign 1.0.0 guest v1
    for input in "$elf" guest.hex; do
        sign 1.0.0 "$input" again 2>err
        cmp v1 again
        [ ! -s err ] || fail "a needless warning: $(cat err)"
    done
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
