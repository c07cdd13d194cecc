# shellcheck shell=bash
# Bundles: classes, counters, rotation, the spare root key and a root key in an HSM.
# shellcheck source=tests/signing/common.sh
. "$PQBOOT_SOURCE/tests/signing/common.sh"

# A root signature takes seconds, so the tests share this one.
lamp=$scratch/lamp.bundle
pqboot bundle --keys "$keys" --policy strict --epoch 7 --counter 5 --vendor example.com \
    --class lamp "$lamp" >/dev/null
as_lamp=(--vid example.com --cid lamp)
lamp_uuid=7fd968df-da31-5a19-b454-35f5cb2264c7

test_a_bundle_travels_in_an_empty_container() {
    expect_image "$lamp" ".type == \"bundle\" and .epoch == 7 and .counter == 5 and
        .policy == \"strict\" and .class == \"$lamp_uuid\" and .root == \"SLH-DSA-SHA2-128s\""
    expect_bytes "$lamp" 0 3db8f3960000000020006033000000000000000000000000000000000000000008696033a2045833
    expect_bytes "$lamp" $((32 + 0x3360)) "0769280010002000$(head -c -40 "$lamp" | sha256sum | cut -c1-64)"
    mkdir root-only
    cp "$keys/root.pub.pem" root-only
    expect 0 pqboot verify --keys root-only --json "$lamp"
    expect_json '.valid and .type == "bundle" and .bundle.signer == "root"'
    cp "$keys/root-spare.pub.pem" root-only/root.pub.pem
    expect_refusal bundle-root pqboot verify --keys root-only "$lamp"
}

test_an_edited_bundle_is_refused_even_with_its_hash_mended() {
    head -c -40 "$lamp" >edited
    put_byte edited 48 08
    from_hex "0769280010002000$(sha256sum edited | cut -c1-64)" >hash-area
    cat hash-area >>edited
    expect_refusal bundle-signature verify edited
    expect_error 1 "signature is not valid" sign -v 1 "${as_lamp[@]}" --bundle edited "$payload" image
    expect 0 sign -v 1 "${as_lamp[@]}" "$payload" image
    expect_refusal bundle-signature verify --bundle edited image
}

test_verify_goes_by_a_bundles_class_and_counter() {
    expect 0 sign -v 1 -s 5 --class "${lamp_uuid^^}" "$payload" image
    expect 0 verify --bundle "$lamp" image
    expect 0 sign -s 4 image old
    expect_refusal image-counter verify --bundle "$lamp" old
    expect 0 sign --class kettle image other
    expect_refusal image-class verify --bundle "$lamp" other
    expect_error 1 "an image, not a bundle" verify --bundle image image
    expect_error 2 "is not a UUID" sign --class "${lamp_uuid%?}" image bad
}

test_an_embedded_bundle_must_admit_its_image() {
    expect 0 sign -v 1 "${as_lamp[@]}" --bundle "$lamp" "$payload" image
    expect 0 sign -v 2 image again
    expect 0 verify --json again
    expect_json '.type == "image" and .bundle.epoch == 7'
    public_copy other-root
    mv other-root/root-spare.pub.pem other-root/root.pub.pem
    expect_refusal bundle-root pqboot verify --keys other-root image
    expect_error 1 "class is none" sign -v 1 --bundle "$lamp" "$payload" bad
    expect_error 1 "below the bundle's 5" sign -s 4 image bad
    expect 0 pqboot keygen --root-from "$keys" next
    expect_error 1 "another ed25519 key" pqboot sign --keys next image bad
    expect_error 2 "nothing to sign" sign "$lamp" bad
    [ ! -e bad ]
}

test_the_spare_signs_rotated_keys_from_their_public_halves() {
    expect 0 pqboot keygen --root-from "$keys" next
    expect 0 pqboot sign --keys next -v 1 "$payload" image
    find next -name '*.pem' -not -name '*.pub.pem' -delete
    expect_error 2 "next/root.pem: cannot read" pqboot bundle --keys next new
    expect 0 pqboot bundle --keys next --root-keys "$keys" --spare --policy default --json new
    expect_json '.epoch == 1 and .counter == 0 and .class == null and .policy == "default"'
    expect 0 verify --json new
    expect_json '.bundle.signer == "root-spare"'
    expect 0 verify --bundle new image
    expect_refusal image-key verify --bundle "$lamp" image
}

test_a_later_bundle_does_not_lose_the_policy_in_silence() {
    expect_error 2 "an epoch above 1 replaces" pqboot bundle --keys "$keys" --epoch 2 new
    expect_error 2 "give --from OLD" pqboot bundle --keys "$keys" --spare new
    [ ! -e new ]
    expect 0 pqboot keygen --root-from "$keys" next
    expect 0 pqboot bundle --keys next --root-keys "$keys" --from "$lamp" --json new
    expect_json ".epoch == 8 and .counter == 5 and .policy == \"strict\" and .class == \"$lamp_uuid\""
    cmp -n 96 -i $((40 + 72)) "$lamp" new
}

test_a_bundle_is_the_same_each_time_wherever_its_predecessor_is_found() {
    expect 0 sign -v 1 "${as_lamp[@]}" --bundle "$lamp" "$payload" image.hex
    expect 0 pqboot provision --keys "$keys" --image image.hex device
    local old
    for old in image.hex device/bundles/*; do
        expect 0 pqboot bundle --keys "$keys" --from "$old" --epoch 9 --policy paper -- "${old%/*/*}.next"
    done
    expect_image device.next '.epoch == 9 and .counter == 5 and .policy == "paper"'
    cmp image.hex.next device.next
}

test_the_bundle_that_provision_makes_has_the_images_counter() {
    expect 0 sign -v 1 --security-counter 9 "$payload" image
    expect 0 pqboot provision --keys "$keys" --image image device
    expect 0 pqboot bundle --keys "$keys" --from device/bundles/* --json next
    expect_json '.counter == 9'
}

test_a_successor_that_devices_would_refuse_is_not_made() {
    local command=(pqboot bundle --keys "$keys" new)
    expect_error 2 "its epoch is 7" "${command[@]}" --from "$lamp" --epoch 7
    expect_error 2 "its class is $lamp_uuid" "${command[@]}" --from "$lamp" --class kettle
    expect 0 sign -v 1 "$payload" image
    expect_error 1 "image: it is an image with no bundle inside" "${command[@]}" --from image
    expect_error 1 "it is not a bundle" "${command[@]}" --from "$payload"
    tail -c +41 "$lamp" | head -c -40 >edited
    put_byte edited 12 00
    expect_error 1 "signature is not valid" "${command[@]}" --from edited
    [ ! -e new ]
}

test_the_spare_root_goes_on_signing_once_it_has_begun() {
    expect 0 pqboot bundle --keys "$keys" --from "$lamp" --spare --epoch 1 first
    expect 0 pqboot bundle --keys "$keys" --from first second
    expect 0 verify --json second
    expect_json '.bundle | .signer == "root-spare" and .epoch == 2 and .policy == "strict"'
}

test_a_policy_that_strands_devices_goes_in_no_bundle() {
    expect 0 sign -v 1 "$payload" image
    local key line
    for key in install_from checkin_from; do
        pqboot policy show default | sed "s/^$key.*/$key = 76%/" >p.ini
        line="p.ini:$(grep -n "^$key" p.ini | cut -d: -f1): $key = 76 % would strand devices"
        expect_error 2 "$line" pqboot policy check p.ini
        expect_error 2 "$line" pqboot bundle --keys "$keys" --policy p.ini new
        expect_error 2 "$line" pqboot provision --keys "$keys" --image image --policy p.ini new
        expect 0 pqboot policy explain p.ini
        sed -i s/76%/75%/ p.ini
        expect 0 pqboot policy check p.ini
    done
    [ ! -e new ]
}

test_a_root_key_that_devices_do_not_hold_is_refused() {
    mkdir vault
    cp "$keys/root-spare.pem" vault/root.pem
    expect_error 2 "does not match" pqboot bundle --keys "$keys" --root-keys vault new
    expect_error 2 "--epoch" pqboot bundle --keys "$keys" --epoch 0x80000000 new
    [ ! -e new ]
}

# put_25519_key FILE OID HEX: a public key of those 32 bytes. OID is 6e for X25519, 70 for Ed25519.
put_25519_key() {
    {
        echo '-----BEGIN PUBLIC KEY-----'
        from_hex "302a300506032b65${2}032100$3" | base64
        echo '-----END PUBLIC KEY-----'
    } >"$1"
}

test_a_key_that_devices_cannot_use_goes_in_no_bundle() {
    local zeros ones name oid bytes
    zeros=$(printf '%060d' 0)
    ones=${zeros//0/f}
    while read -r name oid bytes; do
        rm -rf weak
        public_copy weak
        cp "$keys/root.pem" weak
        put_25519_key "weak/$name.pub.pem" "$oid" "$bytes"
        expect_error 2 "weak/$name.pub.pem: devices refuse this key" pqboot bundle --keys weak bundle
        [ ! -e bundle ]
    done <<END
server-x25519 6e 00${zeros}00
server-x25519 6e 01${zeros}00
server-x25519 6e ed${ones}7f
ed25519 70 01${zeros}00
ed25519 70 02${zeros}00
ed25519 70 ee${ones}7f
END
}

test_signatures_that_differ_leave_the_content_the_same() {
    local hsm=(--signer "'$PQBOOT_BUILD/tests/mock_hsm' '$keys'") n
    for n in 1 2 3; do
        [ $n = 3 ] || expect 0 pqboot bundle --keys "$keys" "${hsm[@]}" bundle
        expect 0 sign -v "1.0.0+$((n / 3))" "${hsm[@]}" --bundle bundle "$payload" image
        expect 0 pqboot provision --keys "$keys" --image image device$n
    done
    jq -s 'map(.images | to_entries[] | {key, content: .value.content})' device?/known.json >out
    expect_json '.[0].key != .[1].key and .[0].content == .[1].content and .[1].content != .[2].content'
}

test_a_256s_root_key_can_live_in_an_hsm() {
    expect 0 pqboot keygen --hybrid 65 large
    mkdir hsm
    mv large/root.pem hsm
    expect 0 pqboot bundle --keys large --signer "'$PQBOOT_BUILD/tests/mock_hsm' hsm" largest
    expect 0 pqboot sign --keys large -v 1 --bundle largest "$payload" image
    expect 0 pqboot verify --keys large image
}

run_tests
