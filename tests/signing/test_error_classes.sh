# shellcheck shell=bash
# Each failure has a class, which --json names and the exit status follows.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"
unset PQBOOT_PASSPHRASE

cd "$scratch"
expect 0 pqboot keygen --root 128s keys
seq 1000 >payload
expect 0 pqboot sign --keys keys --version 1 payload image
keys=$scratch/keys payload=$scratch/payload

# fails_as STATUS CLASS COMMAND...
fails_as() {
    expect "$1" "${@:3}" --json
    expect_json ".error_class == \"$2\""
}

with_no_programs() {
    PATH=/nonexistent "$@"
}

with_no_space() {
    (trap '' XFSZ && ulimit -f 1 && "$@")
}

test_a_missing_file_or_a_wrong_option_is_input() {
    fails_as 2 input pqboot sign --keys "$keys" --version 1 missing image
    fails_as 2 input pqboot sign --keys "$keys" --version one "$payload" image
    expect_json '.error | startswith("--version: ")'
}

test_a_damaged_image_is_refused() {
    cp "$scratch/image" image
    flip_byte image 2000
    fails_as 1 refused pqboot release --db fleet.db --keys "$keys" image
}

test_a_file_that_cannot_grow_is_unavailable() {
    fails_as 2 unavailable with_no_space pqboot sign --keys "$keys" --version 1 "$payload" image
    [ ! -e image ]
}

test_a_signer_that_fails_is_unavailable() {
    fails_as 2 unavailable pqboot sign --keys "$keys" --signer false --version 1 "$payload" image
}

test_a_database_that_is_down_is_unavailable() {
    fails_as 2 unavailable pqboot fleet --db "postgresql:///fleet?host=$PWD"
}

test_a_missing_emulator_is_unavailable() {
    expect 0 pqboot provision --keys "$keys" --image "$scratch/image" device
    fails_as 2 unavailable with_no_programs pqboot run device
}

run_tests
