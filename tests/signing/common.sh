# shellcheck shell=bash
# What the signing tests share: one folder of keys, a payload, and ways to look into an image.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"
unset PQBOOT_PASSPHRASE
exec </dev/null

keys=$scratch/keys
payload=$scratch/payload.bin
pqboot keygen "$keys" --root 128s --spare-root >/dev/null
seq 1000 1199 >"$payload" # 1000 bytes

# address NUMBER: as the command prints one.
address() {
    printf '0x%08x' "$1"
}

# qemu-virt's primary slot, and its code after the header.
slot=$(address "$(region qemu-virt 'primary slot' address)")
code=$(address "$(pqboot layout --json | jq .link_address)")
export slot code

sign() {
    pqboot sign --keys "$keys" "$@"
}

verify() {
    pqboot verify --keys "$keys" "$@"
}

# public_copy FOLDER: a folder with the public keys only.
public_copy() {
    mkdir "$1"
    cp "$keys"/*.pub.pem "$1"
}

# expect_image FILE FILTER: the jq filter is true of what inspect says.
expect_image() {
    expect 0 pqboot inspect --json "$1"
    expect_json "$2"
}

# expect_refusal REASON COMMAND...: it exits 1, and gives that reason in JSON.
expect_refusal() {
    local reason=$1
    shift
    expect 1 "$@" --json
    expect_json ".valid == false and .reason == \"$reason\""
}

# bytes_at FILE OFFSET COUNT: those bytes, in hexadecimal.
bytes_at() {
    od -An -v -tx1 -j "$2" -N "$3" "$1" | tr -d ' \n'
}

# expect_bytes FILE OFFSET HEX
expect_bytes() {
    local found
    found=$(bytes_at "$1" "$2" $((${#3} / 2)))
    [ "$found" = "$3" ] || fail "$1 has $found at $2, not $3"
}

# expect_payload IMAGE FILE: the image verifies, and its payload is that file.
expect_payload() {
    local size
    size=$(stat -c %s "$2")
    expect 0 verify "$1"
    expect_image "$1" ".payload_size == $size"
    cmp -n "$size" -i "$(jq .header_size out):0" "$1" "$2"
}

# from_hex HEX: prints those bytes.
from_hex() {
    printf '%b' "$(printf '%s' "$1" | sed 's/../\\x&/g')"
}

# put_byte FILE OFFSET HEX
put_byte() {
    printf '%b' "\\x$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}
