#!/usr/bin/env bash
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

# fake_qemu LINE: puts a QEMU on the PATH that runs this line of shell, then the real one.
fake_qemu() {
    printf '#!/bin/sh\n%s\nexec "%s" "$@"\n' "$1" "$(command -v qemu-system-riscv32)" >qemu-system-riscv32
    chmod +x qemu-system-riscv32
    PATH=$PWD:$PATH
}

test_every_operation_is_reported() {
    expect 0 pqboot bench --json --samples 1
    jq -es 'INDEX(.name) as $of
        | all(.instructions > 0 and .stack > 0 and .ram >= .stack)
        and all("sha256", "sha512", "shake128", "shake256", "poly1305", "chacha20"; $of[.].bytes == 65536)
        and all("ed25519", "mldsa44", "mldsa65", "mldsa87"; $of[. + "-prepare"].tables > 0
            and $of[. + "-verify"].instructions < $of[. + "-verify-streamed"].instructions)
        and all("slhdsa128s", "slhdsa256s"; $of[. + "-verify"] | .bytes == null and .ram < 1536)' \
        out >/dev/null || fail "$(cat out)"
}

test_fixed_keys_repeat_and_fresh_ones_do_not() {
    expect 0 pqboot bench --json ed25519-verify-streamed
    expect_json '(.samples | length == 8 and (unique | length) > 1)
        and .instructions == (.samples | add / 8 | round)'
    mv out first
    expect 0 pqboot bench --json ed25519-verify-streamed
    cmp out first
    expect 0 pqboot bench --json --fresh ed25519-verify-streamed
    ! cmp -s out first || fail "fresh keys gave the fixed keys' figures"
}

test_signing_is_averaged_over_200_keys() {
    expect 0 pqboot bench --json mldsa44-sign
    expect_json '(.samples | length == 200) and .tables > 0'
}

test_extensions_shorten_the_hashes() {
    local isa
    for isa in rv32imac rv32imac_zbb rv32imac_zbkb_zknh; do
        expect 0 pqboot bench --json --isa $isa sha256 sha512 shake128
        cat out >>all
    done
    expect_json '.estimated_cycles == null'
    jq -es 'group_by(.name) | all(map(.instructions) | .[0] > .[1] and .[1] > .[2])' all
    expect_error 2 "'rv32e' is not rv32imac, " pqboot bench --isa rv32e
}

test_a_hash_misses_the_cache_once_for_each_line_of_its_input() {
    expect 0 pqboot bench --json poly1305
    # shellcheck disable=SC2016 # jq expands it
    expect_json '.instructions as $count | .estimated_cycles
        | (.data_misses | . == 2048 or . == 2049) and .cached > $count
        and .cold == .cached + 347 * (.code_misses + .data_misses)'
}

test_the_table_names_the_operation() {
    expect 0 pqboot bench SHA256
    grep -Eq '^sha256 +[0-9]+ +[0-9]+\.[0-9]{2} ' out
}

test_a_wrong_answer_is_refused() {
    # Overwrites 8 bytes near the end of the last digest or signature.
    # shellcheck disable=SC2016 # the fake QEMU expands it
    fake_qemu 'printf 12345678 | dd of=jobs bs=1 seek=$(($(wc -c <jobs) - 16)) conv=notrunc status=none'
    for name in poly1305 ed25519-verify mldsa44-verify-streamed mldsa44-prepare mldsa44-keygen \
        mldsa44-sign chacha20 x25519 mlkem768-encapsulate hpke-seal; do
        expect_error 1 "$name: the device disagrees with OpenSSL" pqboot bench --samples 2 $name
    done
}

test_a_failing_emulator_is_reported() {
    fake_qemu 'echo no such machine >&2; exit 1'
    expect_error 2 'QEMU ended with status 1: no such machine' pqboot bench sha256
}

test_missing_firmware_is_reported() {
    mkdir bin
    cp "$PQBOOT" bin/pqboot
    expect_error 2 'bench.elf: missing' bin/pqboot bench sha256
}

test_wrong_usage_is_refused() {
    expect_error 2 "unknown operation 'md5'" pqboot bench md5
    expect_error 2 samples pqboot bench --samples 201
}

run_tests
