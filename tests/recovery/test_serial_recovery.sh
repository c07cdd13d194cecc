# shellcheck shell=bash
# The real firmware's recovery, in QEMU, over the pseudo-terminal.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

keys=$scratch/keys
hello=$PQBOOT_BUILD/examples/hello.bin
v1=$scratch/v1.img
v2=$scratch/v2.img
{
    pqboot keygen "$keys" --root 128s
    pqboot bundle --keys "$keys" "$scratch/bundle"
    pqboot sign --keys "$keys" --version 1.0.0 "$hello" "$v1"
    pqboot sign --keys "$keys" --version 2.0.0 "$hello" "$v2"
} >/dev/null

# map NAME: a number from the board's memory map.
map() {
    echo $(($(awk -v name="VIRT_$1" '$2 == name { print $3 }' "$PQBOOT_SOURCE/ports/qemu-virt/map.h")))
}

provision() {
    expect 0 pqboot provision --keys "$keys" --bundle "$scratch/bundle" --image "$v1" device
}

# start OPTION...: runs the device in the background, and waits for its link.
start() {
    "$PQBOOT" run device --json --pty-link uart --timeout 120 "$@" >resets 2>log &
    running=$!
    trap 'kill "$running" 2>/dev/null || true' EXIT
    until grep -qs 'UART is on' log; do
        kill -0 "$running" || fail "it did not start: $(cat log)"
        sleep 0.05
    done
}

client() {
    expect 0 "$PQBOOT_BUILD/tests/smp_client" uart "$@"
}

# finish FILTER: the run ends well and leaves no link, and the jq filter is true of its resets.
finish() {
    wait "$running" || fail "the run failed: $(cat resets log)"
    trap - EXIT
    [ ! -L uart ] || fail "the link is still there"
    jq -es "$1" resets >/dev/null || fail "not true: $1, of $(cat resets)"
}

test_a_damaged_image_is_replaced() {
    provision
    flip_byte device/flash.img $(($(map PRIMARY) + 600))
    expect_error 1 "nothing to boot" pqboot run device
    start
    grep -qF "$(readlink uart)" log
    client list
    expect_json '.images == []'
    client "$v2" reset console
    expect_json 'contains("hello 2.0.0")'
    finish 'map([.cause, .version]) == [["power-on", null], ["software", "2.0.0+0"]]'
}

test_an_erased_journal_is_recovered_at_high_threat_within_the_stack() {
    provision
    head -c "$(map JOURNAL_SIZE)" /dev/zero | tr '\0' '\377' |
        dd of=device/flash.img bs=4096 seek=$(($(map JOURNAL) / 4096)) conv=notrunc status=none
    expect 0 pqboot sign --keys "$keys" --version 3.0.0 --bundle "$scratch/bundle" "$hello" v3.img
    start
    client v3.img list
    expect_json '.images | map([.slot, .version, .pending]) == [[1, "3.0.0", true]]'
    # The stack grows down towards the start of the bootloader's RAM, which is painted.
    [ "$(od -An -v -tx4 -j $(($(map BOOT_RAM) - $(map RAM))) -N 8 device/ram.bin | tr -d ' ')" = \
        a5a5a5a5a5a5a5a5 ] || fail "the stack overflowed"
    client reset console
    finish '.[0].reason == "journal-empty" and .[1].version == "3.0.0+0" and .[1].threat == "high"'
}

test_the_input_holds_for_the_first_reset_only() {
    provision
    expect_error 1 "add --pty" pqboot run device --recovery
    grep -q ": held in recovery$" out
    start --recovery
    client "$v2" list
    expect_json '.images | map(.version) == ["1.0.0", "2.0.0"]'
    client reset console
    finish 'map([.version, .trial]) == [[null, false], ["2.0.0+0", true]]'
}

test_a_forged_upload_is_refused_and_the_running_image_is_untouched() {
    provision
    cp "$v2" forged.img
    flip_byte forged.img $(($(stat -c %s forged.img) - 10))
    start --recovery
    client forged.img
    expect_json '. == {rc: 9, rsn: "image-ed25519"}'
    client reset console
    finish 'last | .version == "1.0.0+0" and .last_failure == "image-ed25519" and (.trial | not)'
    cmp -n "$(stat -c %s "$v1")" -i "$(map PRIMARY):0" device/flash.img "$v1"
}

test_the_link_replaces_only_a_stale_one_and_goes_with_the_run() {
    provision
    echo mine >uart
    expect_error 2 "uart: cannot make the link" pqboot run device --pty-link uart
    [ "$(cat uart)" = mine ]
    ln -sf /dev/pts/999999 uart
    expect 3 pqboot run device --recovery --pty-link uart --timeout 0.2
    [ ! -L uart ]
    start --recovery
    kill "$running"
    wait "$running" || [ $? -eq 143 ]
    trap - EXIT
    [ ! -L uart ]
}

run_tests
