# shellcheck shell=bash
# What every test script starts with. A script defines functions named test_*, then calls
# run_tests. Each runs in an empty folder of its own, and stops at its first failing command.
set -euo pipefail
: "${PQBOOT:?run this through ctest}" "${PQBOOT_BUILD:?}" "${PQBOOT_SOURCE:?}"
# A sanitizer's finding must not look like a refusal (1) or a usage error (2).
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

pqboot() {
    "$PQBOOT" "$@"
}

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect STATUS COMMAND...: runs the command, with its output in the files `out` and `err`.
expect() {
    local wanted=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [ "$status" -eq "$wanted" ] || fail "$* ended with $status, not $wanted: $(cat out err)"
}

# expect_error STATUS TEXT COMMAND...: it fails with one line of error that contains TEXT.
expect_error() {
    local wanted=$1 text=$2
    shift 2
    expect "$wanted" "$@"
    [ "$(wc -l <err)" -eq 1 ] || fail "$* did not print one line: $(cat err)"
    grep -qF -- "$text" err || fail "$* did not say '$text': $(cat err)"
}

# expect_json FILTER: the jq filter is true of the last object in `out`.
expect_json() {
    jq -es "last | $1" out >/dev/null || fail "not true: $1, of $(cat out)"
}

# flip_byte FILE OFFSET: inverts one byte in place.
flip_byte() {
    local value
    value=$(od -An -tu1 -j "$2" -N1 "$1")
    printf '%b' "\\0$(printf %o $((value ^ 255)))" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# run_tests: runs every test_* function, or those that match $ONLY.
run_tests() {
    local name
    for name in $(compgen -A function test_ | grep -- "${ONLY:-.}"); do
        echo "$name"
        mkdir "$scratch/$name"
        (
            cd "$scratch/$name"
            "$name"
        )
        rm -rf "${scratch:?}/$name"
    done
}
