# shellcheck shell=bash
# Making keys, protecting them, and refusing the wrong ones.
# shellcheck source=tests/signing/common.sh
. "$PQBOOT_SOURCE/tests/signing/common.sh"

test_the_default_keys_have_their_algorithms_and_modes() {
    (umask 0 && expect 0 pqboot keygen --json new/keys)
    expect_json '.keys | map_values(.algorithm) == {"root": "SLH-DSA-SHA2-256s",
        "ed25519": "ED25519", "mldsa-hybrid": "ML-DSA-44", "mldsa-pqc": "ML-DSA-87",
        "server-mlkem": "ML-KEM-768", "server-x25519": "X25519"}'
    local name
    for name in $(jq -r '.keys | keys[]' out); do
        [ "$(stat -c %a "new/keys/$name.pem")" = 600 ] || fail "$name.pem is not private"
        grep -q 'BEGIN PRIVATE KEY' "new/keys/$name.pem"
        grep -q 'BEGIN PUBLIC KEY' "new/keys/$name.pub.pem"
    done
    [ "$(find new -type f | wc -l)" -eq 12 ]
}

test_no_key_is_ever_overwritten() {
    mkdir some
    cp "$keys/server-x25519.pem" some
    expect_error 2 "never overwritten" pqboot keygen some
    [ "$(ls some)" = server-x25519.pem ]
    expect_error 2 "never overwritten" sign -v 1 "$payload" some/server-x25519.pem
    expect_error 2 "never overwritten" pqboot bundle --keys "$keys" some/server-x25519.pem
    cmp some/server-x25519.pem "$keys/server-x25519.pem"
}

with_small_disk() (
    trap '' XFSZ
    ulimit -f 2
    "$@"
)

test_a_failure_leaves_nothing() {
    expect_error 2 "neither 44 nor 65" pqboot keygen --hybrid 87 new/keys
    expect_error 2 "neither 256s nor 128s" pqboot keygen --root 128f new/keys
    expect_error 2 "no terminal" pqboot keygen --encrypt new/keys
    expect_error 2 "mldsa-hybrid.pem: cannot write" with_small_disk pqboot keygen new/keys
    [ ! -e new ]
    echo old >image
    expect_error 2 "image: cannot write" with_small_disk sign -v 1 "$payload" image
    [ "$(cat image*)" = old ]
}

test_rotation_copies_only_the_public_roots() {
    expect 0 pqboot keygen --root-from "$keys" --hybrid 65 second
    cmp second/root.pub.pem "$keys/root.pub.pem"
    cmp second/root-spare.pub.pem "$keys/root-spare.pub.pem"
    [ ! -e second/root.pem ]
    [ ! -e second/root-spare.pem ]
    expect 1 cmp second/ed25519.pub.pem "$keys/ed25519.pub.pem"
    expect 0 pqboot keygen --root-from second --json third
    expect_json '.keys["mldsa-hybrid"].algorithm == "ML-DSA-65"'
    expect 0 pqboot sign --keys third -v 1 "$payload" image
    expect 0 pqboot verify --keys third image
    expect_error 2 "do not apply" pqboot keygen --root-from "$keys" --spare-root fourth
}

test_a_passphrase_protects_the_private_keys() {
    PQBOOT_PASSPHRASE='two wörds' expect 0 pqboot keygen --root-from "$keys" safe
    expect_image safe/ed25519.pem '.private and .encrypted'
    local command=(pqboot sign --keys safe -v 1 "$payload" image)
    expect_error 2 "no terminal" "${command[@]}"
    PQBOOT_PASSPHRASE=wrong expect_error 2 "passphrase is wrong" "${command[@]}"
    : >empty
    expect_error 2 "first line is empty" "${command[@]}" --passphrase-file empty
    printf '\xef\xbb\xbftwo wörds\r\n' >from-notepad
    PQBOOT_PASSPHRASE=wrong expect 0 "${command[@]}" --passphrase-file from-notepad
    expect 0 pqboot verify --keys safe image
}

test_a_wrong_or_missing_key_is_named() {
    cp -r "$keys" mixed
    local command=(pqboot sign --keys mixed -v 1 "$payload" image)
    rm mixed/mldsa-pqc.pem
    expect_error 2 "mixed/mldsa-pqc.pem: cannot read" "${command[@]}"
    cp "$keys/mldsa-hybrid.pem" mixed/mldsa-pqc.pem
    expect_error 2 "is ML-DSA-44, but must be ML-DSA-87" "${command[@]}"
    cp "$keys/mldsa-pqc.pub.pem" mixed/mldsa-pqc.pem
    expect_error 2 "holds a public key" "${command[@]}"
    head -5 "$keys/mldsa-pqc.pem" >mixed/mldsa-pqc.pem
    expect_error 2 "damaged" "${command[@]}"
    expect 0 pqboot keygen --root-from "$keys" other
    cp other/mldsa-pqc.pem mixed
    expect_error 2 "does not match the mldsa-pqc.pub.pem" "${command[@]}"
    [ ! -e image ]
}

test_keys_with_other_line_endings_still_work() {
    cp -r "$keys" windows
    sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' windows/*
    tr '\n' '\r' <"$keys/ed25519.pem" >windows/ed25519.pem
    expect 0 pqboot sign --keys windows -v 1 "$payload" image
    expect 0 verify image
}

test_inspect_gives_a_keys_hash_and_no_secret() {
    expect 0 sign -v 1 "$payload" image
    local hash
    hash=$(sed '/-----/d' "$keys/ed25519.pub.pem" | base64 -d | sha256sum | cut -c1-64)
    expect_image image "any(.tlvs[]; .type == 1 and .value == \"$hash\")"
    expect_image "$keys/ed25519.pem" ". == {type: \"key\", private: true, encrypted: false,
        algorithm: \"ED25519\", key_hash: \"$hash\", root_id: null}"
}

run_tests
