# shellcheck shell=bash
# What the isolation tests share: one set of keys, one bundle, and ways to make and read a device.
# shellcheck source=tests/emulated/board.sh
. "$PQBOOT_SOURCE/tests/emulated/board.sh"
exec </dev/null

keys=$scratch/keys
examples=$(built examples)
# shellcheck disable=SC2034 # the scripts use it
programs=$(built tests/isolation)
pqboot keygen "$keys" --root 128s >/dev/null
pqboot bundle --keys "$keys" "$scratch/bundle" >/dev/null
pqboot sign --keys "$keys" --version 1.0.0 "$examples/hello.bin" "$scratch/hello.img" >/dev/null

export mailbox mailbox_size
mailbox=$(($(ram_address shared) + 256))
mailbox_size=4628

# sign BINARY VERSION: makes app.img.
sign() {
    rm -f app.img
    pqboot sign --keys "$keys" --version "$2" "$1" app.img >/dev/null
}

# provision HANDOFF [IMAGE] [FOLDER]: makes a device, by default `device` with app.img.
provision() {
    pqboot provision --keys "$keys" --bundle "$scratch/bundle" --handoff "$1" \
        --image "${2:-app.img}" "${3:-device}" >/dev/null
}

# run STATUS [OPTION]...: runs `device`. Its boots are in `out`, and its console in `err`.
run() {
    expect "$1" pqboot run device --json --timeout 30 "${@:2}"
}

# expect_boots FILTER: the jq filter is true of the list of boots.
expect_boots() {
    jq -es "$1" out >/dev/null || fail "not true: $1, of $(cat out)"
}

# expect_console TEXT: the whole of it.
expect_console() {
    diff <(echo "$1") err || fail "the console differs"
}

# ram DEVICE ADDRESS SIZE: those bytes of the device's RAM.
ram() {
    dd if="$1/ram.bin" iflag=skip_bytes,count_bytes skip=$(($2 - $(ram_address start))) count="$3" status=none
}

# ram_number ADDRESS SIZE: an unsigned number in the RAM of `device`.
ram_number() {
    echo $(($(ram device "$1" "$2" | od -An -tu"$2")))
}

# extend_qemu ARGUMENT...: from now on, this test's QEMU gets these arguments too.
extend_qemu() {
    local qemu='qemu-system-riscv32'
    if on qemu-virt64; then qemu='qemu-system-riscv64'; fi
    mkdir bin
    printf '#!/usr/bin/env bash\nexec %q "$@" %s\n' "$(command -v $qemu)" \
        "$(printf '%q ' "$@")" >bin/$qemu
    chmod +x bin/$qemu
    PATH=$PWD/bin:$PATH
}

# under_each_handoff FUNCTION: calls it with each hand-off, in a folder of its own.
under_each_handoff() {
    local handoff
    for handoff in locked monitor; do
        echo "  $handoff"
        mkdir "$handoff"
        (
            cd "$handoff"
            "$1" "$handoff"
        )
    done
}
