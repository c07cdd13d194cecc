# shellcheck shell=bash
# What the ESP32 tests share. Each runs once for each chip, which is $chip.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

keys=$scratch/keys
pqboot keygen "$keys" --root 128s --spare-root >/dev/null
pqboot bundle --keys "$keys" "$scratch/bundle" >/dev/null

# sign VERSION IN OUT [OPTION...]
sign() {
    pqboot sign --keys "$keys" --board "$chip" --version "$@" >/dev/null
}

# sign_example NAME VERSION OUT [OPTION...]
sign_example() {
    sign "$2" "$PQBOOT_BUILD/examples/$chip/$1.elf" "${@:3}"
}

# provision IMAGE [OPTION...]: makes the folder `dev` afresh.
provision() {
    rm -rf dev
    pqboot provision --keys "$keys" --bundle "$scratch/bundle" --board "$chip" dev --image "$@"
}

# sign_test_app NAME OUT: one of the plain applications of this folder.
sign_test_app() {
    sign 1.0.0 "$PQBOOT_BUILD/tests/apps/$chip/$1.elf" "$2"
}

provision_locked() {
    provision "$@" --handoff locked --accept-risk
}

# stage IMAGE: puts an image that was signed with --pad in the secondary slot.
stage() {
    dd if="$1" of=dev/flash.img bs=64K oflag=seek_bytes seek="$(region "$chip" 'secondary slot' offset)" \
        conv=notrunc status=none
}

# power_on [OPTION...]: runs `dev` on the model, with its console in `out`.
# shellcheck disable=SC2120 # only some scripts give options
power_on() {
    expect 0 "$PQBOOT_BUILD/tests/esp32_model" "$chip" dev "$@"
}

# shows PATTERN...: the console has lines that match, in this order.
shows() {
    local pattern rest
    rest=$(cat out)
    for pattern; do
        grep -q -- "$pattern" <<<"$rest" || fail "$chip did not go on to '$pattern': $(cat out)"
        rest=$(sed "0,/$pattern/d" <<<"$rest")
    done
}

# meters: each boot of the last run, as one JSON list.
meters() {
    jq -Rn '[inputs | select(startswith("model: meter ")) |
        [scan("(\\w+)=(\\S+)") | {(.[0]): (.[1] | tonumber)}] | add]' out
}

never_shows() {
    ! grep -q -- "$1" out || fail "$chip showed '$1': $(cat out)"
}

# make_guest_mcuboot OUT: the guest, as a binary in MCUboot's Espressif format.
make_guest_mcuboot() {
    riscv64-unknown-elf-objcopy -O binary "$PQBOOT_BUILD/tests/apps/$chip/guest-mcuboot.elf" "$1"
}

run_tests_on_each_chip() {
    for chip in esp32c6 esp32c3; do
        run_tests
    done
}
