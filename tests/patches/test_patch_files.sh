#!/usr/bin/env bash
# `pqboot patch` writes a file, and real firmware applies it through the streaming calls.
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"
# shellcheck source=tests/patches/parcel.sh
. "$PQBOOT_SOURCE/tests/patches/parcel.sh"

sign_both() {
    sign 1.0.0 "$apps/carrier.elf" old.img
    sign 2.0.0 "$examples/hello.elf" new.img
}

test_the_application_applies_it_under_either_hand_off() {
    sign_both
    expect 0 pqboot patch --from old.img new.img update.patch --json
    expect_json ".size == $(stat -c %s update.patch) and .image_size == $(stat -c %s new.img)"
    local handoff
    for handoff in locked monitor; do
        rm -rf dev
        expect 0 pqboot provision --keys "$keys" --bundle "$(bundle default)" --image old.img \
            --handoff $handoff dev
        place_patch "$board" update.patch
        boots '.version == "2.0.0+0" and .update == "installed"'
    done
}

test_one_from_another_base_is_refused_and_one_from_nothing_is_not() {
    only_when on qemu-virt
    sign_both
    new_device default old.img
    expect 0 pqboot patch --from "$v1" new.img update.patch
    place_patch "$board" update.patch
    boots '.version == "1.0.0+0" and .update == null'
    grep -q 'not my patch' err || fail "$(cat err)"
    expect 0 pqboot patch new.img update.patch
    place_patch "$board" update.patch
    boots '.version == "2.0.0+0"'
}

test_padding_and_intel_hex_make_no_difference() {
    only_when on qemu-virt
    sign_both
    expect 0 pqboot patch --from old.img new.img plain.patch
    head -c 5000 /dev/zero | tr '\0' '\377' | tee -a old.img >>new.img
    riscv64-unknown-elf-objcopy -I binary -O ihex old.img old.hex
    expect 0 pqboot patch --from old.hex new.img other.patch
    cmp plain.patch other.patch
}

test_bad_input_is_refused_and_only_a_patch_is_overwritten() {
    only_when on qemu-virt
    sign_both
    cp new.img kept.img
    expect_error 2 'new.img: it is not a patch' pqboot patch old.img new.img
    cmp new.img kept.img
    expect_error 1 hello.bin pqboot patch "$examples/hello.bin" made
    expect_error 2 absent.img pqboot patch --from absent.img new.img made
    expect_error 2 'it is a bundle' pqboot patch "$(bundle default)" made
    head -c -10 new.img >short.img
    expect_error 1 short.img pqboot patch short.img made
    flip_byte old.img 600
    expect_error 1 'old.img: the image does not match' pqboot patch --from old.img new.img made
    [ ! -e made ] || fail "something was written"
}

run_tests
