# shellcheck shell=bash
# Signing a binary with imgtool's options, verifying it, and signing through a command.
# shellcheck source=tests/signing/common.sh
. "$PQBOOT_SOURCE/tests/signing/common.sh"

magic=77c295f360d2ef7f3552500f2cb67980

test_an_image_has_the_fixed_layout() {
    expect 0 sign --version 1.2.3+4 --json "$payload" image
    expect_json '.version == "1.2.3+4" and .counter == 16908291 and .input == "binary"'
    [ ! -s err ]
    expect_payload image "$payload"
    expect_bytes image 0 3db8f3960000000000029b1be803000000000000010203000400000000000000ffff
    expect_image image '[.tlvs[] | [.type, .size, .protected]] == [[80, 4, true],
        [1184, 2420, true], [1185, 4627, true], [16, 32, false], [1, 32, false], [36, 64, false]]'
    public_copy public
    expect 0 pqboot verify --keys public --json image
    expect_json '.valid and .reason == null and .version == "1.2.3+4" and .bundle == null'
}

test_the_same_input_gives_the_same_bytes() {
    expect 0 sign -v 1 "$payload" first
    expect 0 sign -v 1 "$payload" second.hex
    riscv64-unknown-elf-objcopy -I ihex -O binary second.hex second
    cmp first second
    expect 0 sign first third
    cmp first third
}

test_versions_and_counters_are_read_as_imgtool_reads_them() {
    expect 0 sign -v 2 -s 0x10 "$payload" image
    expect_image image '.version == "2.0.0+0" and .counter == 16'
    expect 0 sign -v 255.255.65535+4294967295 --security-counter auto "$payload" image
    expect_image image '.version == "255.255.65535+4294967295" and .counter == 4294967295'
    local version
    for version in '' 1. v1 1.2+3 1.2.3.4 256 1.2.65536 1.2.3+4294967296 1.2.3+4+5 1.2.3-rc1; do
        expect_error 2 "is not MAJOR" sign -v "$version" "$payload" bad
    done
    expect_error 2 "needs --version" sign "$payload" bad
    expect_error 2 "--counter" sign -v 1 --counter -1 "$payload" bad
    [ ! -e bad ]
}

test_header_options_behave_as_in_imgtool() {
    expect_error 2 "add --pad-header" sign -v 1 -H 0x200 "$payload" image
    head -c 512 /dev/zero | cat - "$payload" >with-room
    expect 0 sign -v 1 -H 0x200 with-room image
    expect_payload image "$payload"
    expect_bytes image 32 0000
    expect 0 sign -v 1 with-room image
    grep -q "warning: .*give -H 0x200" err
    expect 0 sign -v 1 -H 0x400 --pad-header "$payload" image
    grep -q "warning: .*linked to follow one of 0x200" err
    expect_payload image "$payload"
    expect_error 2 "multiple of 4" sign -v 1 -H 34 --pad-header "$payload" image
}

test_padding_ends_with_the_trailer_marks() {
    expect 0 sign -v 1 --pad "$payload" image
    expect_bytes image $(($(pqboot layout --json | jq .slot_size) - 24)) ffffffffffffffff$magic
    expect 0 verify image
    expect 0 sign -v 1 -S 0x8000 --confirm -R 0 "$payload" image
    expect_bytes image $((0x8000 - 25)) 000100000000000000$magic
    expect_image image '.trailer | .magic and .image_ok and .only_padding and (.copy_done | not)'
    expect 0 sign -v 1 -S 0x8000 --confirm --align 32 "$payload" image
    expect_bytes image $((0x8000 - 64)) 01ff
    expect_bytes image $((0x8000 - 16)) 20002de15d29410b8d77679c110f1f8a
    expect 0 verify image
    expect_error 2 "power of two" sign -v 1 --align 3 "$payload" image
    expect_error 2 "0 or 0xff" sign -v 1 --erased-val 1 "$payload" image
}

test_an_image_must_fit_its_slot() {
    head -c $(($(pqboot layout --json | jq .capacity) - 512 - 7067 - 144)) <(yes) >largest
    expect 0 sign -v 1 largest image
    expect 0 verify --board qemu-virt image
    echo >>largest
    expect_error 2 "too large for the slot" sign -v 1 largest image
    expect_error 2 "too large for the slot" sign -v 1 -S 0x2000 "$payload" image
    expect 0 sign -v 1 -S 2M largest image
    grep -q "warning: .*too large" err
    expect_refusal image-size verify --board qemu-virt image
    truncate -s 1G huge
    expect_error 2 "larger than the limit" sign -v 1 huge image
    expect_error 2 "larger than the limit" verify huge
    : >empty
    expect_error 2 "nothing to sign" sign -v 1 empty image
}

test_custom_tlvs_are_protected() {
    expect 0 sign -v 1 --custom-tlv 0xa0 0xC0ffee --custom-tlv 0x1a1 hi "$payload" image
    expect_image image '[.tlvs[] | select(.name == "custom") | [.type, .value, .protected]] ==
        [[160, "c0ffee", true], [417, "6869", true]]'
    expect 0 verify image
    expect_error 2 "is not a type" sign -v 1 --custom-tlv 0x50 x "$payload" image
    expect_error 2 "is not a type" sign -v 1 --custom-tlv 0x4a1 x "$payload" image
    expect_error 2 "whole bytes" sign -v 1 --custom-tlv 0xa0 0xabc "$payload" image
    expect_error 2 "twice" sign -v 1 --custom-tlv 0xa0 x --custom-tlv 160 y "$payload" image
    expect_error 2 "only 65535 fit" sign -v 1 --custom-tlv 0xa0 "$(printf %60000s x)" "$payload" image
}

test_signing_again_keeps_what_is_not_overridden() {
    expect 0 sign -v 1.2.3 -s 9 --class lamp -H 64 --pad-header --custom-tlv 0xa0 a \
        --custom-tlv 0xa1 b "$payload" first
    expect 0 sign first second
    cmp -n $((64 + 1000 + 42)) first second
    expect 0 sign -v 2 -H 512 --custom-tlv 0xa1 c second second
    expect_payload second "$payload"
    expect_image second '.version == "2.0.0+0" and .counter == 9 and .header_size == 512 and
        .class != null and ([.tlvs[] | select(.name == "custom").value] | sort) == ["61", "63"]'
    flip_byte first 100
    expect_error 1 "damaged" sign first third
}

test_verify_names_each_cause() {
    expect 0 sign -v 1 "$payload" good
    cp good bad && flip_byte bad 600
    expect_refusal image-digest verify bad
    cp good bad && flip_byte bad $(($(stat -c %s good) - 40))
    expect_refusal image-ed25519 verify bad
    cp good bad && put_byte bad 16 04
    expect_error 1 "unsupported flag: encrypted" verify bad
    expect_error 2 "unsupported flag: encrypted" sign bad again
    expect_image bad '.flags == 4 and .flag_names == "encrypted with AES-128"'
    cp good bad && put_byte bad 17 04
    expect_error 1 "unsupported flag: compressed" verify bad
    head -c 5000 good >bad
    expect_error 1 "truncated" verify bad
    expect_error 2 "truncated" sign bad again
    expect_error 2 "truncated" pqboot inspect bad
    cat good "$payload" >bad
    expect_error 1 "1000 trailing bytes" verify bad
    expect_error 1 "1000 trailing bytes" sign bad again
    expect_refusal image-absent verify "$payload"
    expect 0 pqboot keygen --root-from "$keys" other
    expect_refusal image-key pqboot verify --keys other good
    expect_error 2 "absent: cannot read" verify absent
    expect_error 2 "nowhere/ed25519.pub.pem" pqboot verify --keys nowhere --json good
    expect_json '.valid == false and .reason == null and .error != null'
}

test_a_signer_command_stands_in_for_the_private_keys() {
    public_copy public
    local command=(pqboot sign --keys public -v 1 "$payload")
    local hsm="'$PQBOOT_BUILD/tests/mock_hsm' '$keys'"
    # shellcheck disable=SC2016 # the signer's shell expands these
    expect 0 "${command[@]}" image --signer \
        'echo "$PQBOOT_KEY,$PQBOOT_ALGORITHM,$PQBOOT_CONTEXT" >>calls; '"$hsm"
    expect 0 verify image
    printf '%s\n' mldsa-hybrid,ML-DSA-44,pqboot/v1/hybrid mldsa-pqc,ML-DSA-87,pqboot/v1/pqc \
        ed25519,ED25519, | diff - calls
    expect_error 2 "status 7" "${command[@]}" bad --signer 'exit 7'
    expect_error 1 "a raw ML-DSA-44 signature has 2420" "${command[@]}" bad --signer "$hsm | base64"
    expect_error 1 "not valid for mldsa-hybrid" "${command[@]}" bad --signer "PQBOOT_CONTEXT= $hsm"
    [ ! -e bad ]
}

run_tests
