# shellcheck shell=bash
# Images that MCUboot's imgtool made.
# shellcheck source=tests/signing/common.sh
. "$PQBOOT_SOURCE/tests/signing/common.sh"

samples=${PQBOOT_SAMPLES:-$PQBOOT_SOURCE/../shared/samples}/imgtool
[ -d "$samples" ] || skip "there is no $samples"

test_inspect_reads_them() {
    expect_image "$samples/ed25519.bin" '.version == "1.2.3+4" and .header_size == 512 and
        .payload_size == 1000 and .counter == null and .hash_matches and .trailer == null and
        (.post_quantum | not) and [.tlvs[].type] == [16, 1, 36]'
    expect_image "$samples/ed25519-seccnt-pad.bin" '.counter == 7 and .trailer.magic and
        .trailer.only_padding and .trailer.alignment == 8 and (.trailer.image_ok | not)'
    expect_image "$samples/ecdsa-p256.bin" '.tlvs[2].name == "ECDSA"'
    expect_image "$samples/ecdsa-p256.pub.pem" '.algorithm == "EC"'
    expect 0 pqboot inspect "$samples/ed25519-dep-custom.bin"
    grep -q "dependency .* image 1 at 2.3.4+5" out
    grep -q "0x00a0 .*deadbeef" out
}

test_verify_says_what_they_lack() {
    expect_error 1 "signed with ECDSA" verify "$samples/ecdsa-p256.bin"
    expect_error 1 "lacks the post-quantum signatures" verify "$samples/ed25519.bin"
    expect_refusal image-not-pq verify "$samples/ed25519-seccnt-pad.bin"
}

# resign NAME FILTER
resign() {
    expect 0 sign "$samples/$1.bin" image
    expect_payload image "$samples/payload.bin"
    expect_image image ".header_size == 512 and $2"
}

test_signing_them_keeps_version_counter_and_tlvs() {
    resign ed25519 '.version == "1.2.3+4" and .counter == 16908291'
    resign ecdsa-p256 '.version == "2.0.0+0"'
    resign ed25519-seccnt-pad '.version == "1.3.0+0" and .counter == 7 and .trailer == null'
    resign ed25519-dep-custom '[.tlvs[1, 2] | [.type, .value]] ==
        [[64, "010000000203040005000000"], [160, "deadbeef"]]'
}

test_dropping_the_trailer_is_announced() {
    expect 0 sign "$samples/ed25519-seccnt-pad.bin" image
    grep -q "warning: .*--pad" err
}

run_tests
