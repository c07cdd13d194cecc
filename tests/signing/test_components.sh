#!/usr/bin/env bash
# Components, as `sign` lays them out and `inspect` lists them.
# shellcheck source=tests/signing/common.sh
. "$PQBOOT_SOURCE/tests/signing/common.sh"

radio=$scratch/radio.bin
model=$scratch/model.bin
seq 1 300 >"$radio"
printf 'odd' >"$model"

# carries IMAGE NAME FILE: the image has the file's bytes, where and as `inspect` says.
carries() {
    local digest
    digest=$(sha256sum <"$3" | cut -d' ' -f1)
    expect_image "$1" ".components[] | select(.name == \"$2\") |
        .size == $(stat -c %s "$3") and .offset % 16 == 0 and .sha256 == \"$digest\""
    cmp -n "$(stat -c %s "$3")" -i "$(jq ".components[] | select(.name == \"$2\").offset" out):0" "$1" "$3"
}

sign_two() {
    expect 0 sign -v 1 --component model="$model" --component radio-fw.2="$radio" "$payload" image
}

test_they_follow_the_application_and_are_signed_with_it() {
    sign_two
    carries image model "$model"
    carries image radio-fw.2 "$radio"
    cmp -n 1000 -i 512:0 image "$payload"
    expect 0 verify image
    expect 0 pqboot inspect image
    grep -q 'radio-fw.2 *1092 bytes' out || fail "$(cat out)"
    flip_byte image 1520
    expect 1 verify image
}

test_an_image_with_none_has_no_list() {
    expect 0 sign -v 1 "$payload" image
    expect_image image '.components == [] and all(.tlvs[]; .name != "components")'
}

test_a_file_is_taken_byte_for_byte_whatever_its_kind() {
    printf '\xef\xbb\xbf:00000001FF\r\n' >'a=b.hex'
    expect 0 sign -v 1 --component text=a=b.hex --component elf="$PQBOOT_BUILD/examples/hello.elf" \
        "$payload" image
    carries image text a=b.hex
    carries image elf "$PQBOOT_BUILD/examples/hello.elf"
}

test_signing_again_keeps_them() {
    sign_two
    expect 0 sign image again
    cmp image again
    expect 0 sign -H 0x24 image moved
    carries moved model "$model"
    carries moved radio-fw.2 "$radio"
}

test_signing_again_replaces_one_and_adds_another() {
    sign_two
    expect 0 sign --component model="$radio" --component third="$model" image again
    expect 0 sign -v 1 --component model="$radio" --component radio-fw.2="$radio" \
        --component third="$model" "$payload" direct
    cmp again direct
}

test_wrong_options_are_refused_and_nothing_is_written() {
    : >empty
    expect_error 2 "is not NAME=FILE" sign -v 1 --component "$radio" "$payload" image
    expect_error 2 "is not NAME=FILE" sign -v 1 --component radio= "$payload" image
    expect_error 2 "cannot name a component" sign -v 1 --component "=$radio" "$payload" image
    expect_error 2 "cannot name a component" sign -v 1 --component "a b=$radio" "$payload" image
    expect_error 2 "given twice" sign -v 1 --component "a=$radio" --component "A=$model" "$payload" image
    expect_error 2 "empty: it is empty" sign -v 1 --component a=empty "$payload" image
    expect_error 2 "absent" sign -v 1 --component a=absent "$payload" image
    expect_error 2 "payload is empty" sign -v 1 --component "a=$radio" empty image
    expect_error 2 "is not a type" sign -v 1 --custom-tlv 0x4a3 x "$payload" image
    [ ! -e image ] || fail "it wrote an image"
}

test_the_output_never_replaces_a_component() {
    head -c 1000 /dev/urandom >part
    cp part before
    expect_error 2 "component reads it" sign -v 1 --component a=part "$payload" part
    cmp part before
}

test_the_limits_are_those_of_the_docs() {
    local options=() i
    for i in $(seq 10 25); do
        options+=(--component "twenty-three-letters-$i=$model")
    done
    expect 0 sign -v 1 "${options[@]}" "$payload" image
    expect_image image '.components | length == 16'
    expect_error 2 "can have 16 components" sign --component "more=$model" image again
    expect_error 2 "1 to 23 letters" sign -v 1 --component "twenty-four-letters-long=$model" "$payload" again
    head -c 1000000 /dev/zero >large
    expect_error 2 "slot" sign -v 1 --component a=large --component b=large "$payload" again
}

# wake_program ADDRESS CAPACITY XLEN SIZE: one that does nothing, in `program`.
wake_program() {
    local word
    {
        printf PQW1
        for word in "$1" "$2" "$3"; do
            from_hex "$(printf %08x "$word" | fold -w2 | tac | tr -d '\n')"
        done
    } >program
    truncate --size "$4" program
}

wake_address=$(pqboot layout --json | jq .ram.application)

test_the_wake_program_is_the_first_component() {
    wake_program "$wake_address" 8192 32 8192
    sign_two
    expect 0 sign --wake program image again
    expect_image again '[.components[].name] == ["wake", "model", "radio-fw.2"]'
    carries again wake program
    expect 0 sign --component Wake=program image same
    cmp again same
    riscv64-unknown-elf-objcopy -I binary -O ihex --change-addresses "$wake_address" program program.hex
    expect 0 sign --wake program.hex image same
    cmp again same
}

test_a_wake_program_that_cannot_run_is_refused() {
    expect_error 2 "hello.elf: it is not a wake program" \
        sign -v 1 --wake "$PQBOOT_BUILD/examples/hello.elf" "$payload" image
    wake_program "$wake_address" 8192 32 16
    expect_error 2 "not a wake program" sign -v 1 --component wake=program "$payload" image
    wake_program "$wake_address" 8192 64 100
    expect_error 2 "for a 64-bit core" sign -v 1 --wake program "$payload" image
    wake_program $((wake_address + 4096)) 8192 32 100
    expect_error 2 "is linked for" sign -v 1 --wake program "$payload" image
    wake_program "$wake_address" 8192 32 8193
    expect_error 2 "only 8192 fit" sign -v 1 --wake program "$payload" image
    wake_program "$wake_address" 65536 32 32769
    expect_error 2 "only 32768 fit" sign -v 1 --wake program "$payload" image
    wake_program "$wake_address" 8192 32 100
    expect 0 sign -v 1 --wake program "$payload" image
    expect_error 2 "is linked for" sign --board qemu-sifive-u image again
}

run_tests
