#!/usr/bin/env bash
# An application reads its components, and they come and go with it.
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"

# sign_reader VERSION TEXT OUT
sign_reader() {
    printf '%s\0' "$2" >greeting
    sign "$1" "$apps/reader.elf" "$3" --component "other=$v1" --component greeting=greeting
}

greets() {
    [ "$(tr -d '\r' <err)" = "in place: $1, copied: $1, from flash: $1" ] || fail "$(cat err)"
}

test_they_are_installed_and_reverted_with_the_application() {
    sign_reader 1.0.0 first first.img
    sign_reader 2.0.0 second second.img
    new_device default first.img
    greets first
    boots '.trial' --stage second.img
    greets second
    boots '.update == "reverted"'
    greets first
}

test_a_changed_one_stops_the_boot() {
    sign_reader 1.0.0 first first.img
    new_device default first.img
    flip_byte dev/flash.img $((primary + $(pqboot inspect --json first.img | jq '.components[1].offset')))
    expect 1 pqboot run dev --warm
}

test_an_image_with_none_says_so() {
    sign 1.0.0 "$apps/reader.elf" plain.img
    new_device default plain.img
    grep -q 'no greeting' err || fail "$(cat err)"
}

run_tests
