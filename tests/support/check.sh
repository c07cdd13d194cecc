# shellcheck shell=bash
# What every test script starts with. A script defines functions named test_*, then calls
# run_tests. Each runs in an empty folder of its own, and stops at its first failing command.
set -euo pipefail
: "${PQBOOT:?run this through ctest}" "${PQBOOT_BUILD:?}" "${PQBOOT_SOURCE:?}"
# A sanitizer's finding must not look like a refusal (1) or a usage error (2).
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
scratch=$(mktemp -d)
cases_run=0 cases_failed=() cases_skipped=()
# CTest takes the first status for a skip.
readonly skipped=77 inapplicable=78

# A script that starts something for all its cases defines this again, to stop it.
clean_up() {
    true
}

# Gives the script's status, from those of all its cases.
end_script() {
    local status=$?
    clean_up
    rm -rf "$scratch"
    [ ${#cases_failed[@]} -eq 0 ] || fail "${cases_failed[*]}"
    [ $status -eq 0 ] || exit $status
    [ $cases_run -gt 0 ] || fail "no case ran${ONLY:+, since none matches $ONLY}"
    [ ${#cases_skipped[@]} -eq 0 ] || skip "${cases_skipped[*]}"
}
trap end_script EXIT

pqboot() {
    "$PQBOOT" "$@"
}

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# skip REASON: this machine cannot run the case or, outside a case, the script.
skip() {
    echo "SKIPPED: $*" >&2
    exit $skipped
}

# needs PROGRAM: skips without it.
needs() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# only_when COMMAND...: for a script that runs in several settings, and a case that suits some.
only_when() {
    "$@" && return
    echo "It applies only when: $*"
    exit $inapplicable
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

# region BOARD NAME FIELD: the offset, address or size of a region of the board's flash.
region() {
    "$PQBOOT" layout --board "$1" --json |
        jq -e --arg name "$2" --arg field "$3" '.regions[] | select(.name == $name)[$field]'
}

# flip_byte FILE OFFSET: inverts one byte in place.
flip_byte() {
    local value
    value=$(od -An -tu1 -j "$2" -N1 "$1")
    printf '%b' "\\0$(printf %o $((value ^ 255)))" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# run_case NAME: sets `outcome`. A case that exits by itself has left out its later checks.
run_case() {
    mkdir "$scratch/$1"
    set +e
    (
        set -e
        cd "$scratch/$1"
        "$1"
        touch "$scratch/$1.ended"
    )
    outcome=$?
    set -e
    [ "$outcome" -ne 0 ] || [ -e "$scratch/$1.ended" ] || outcome=1
    rm -rf "${scratch:?}/$1" "$scratch/$1.ended"
}

# run_tests: runs every test_* function, or those that match $ONLY, whatever the earlier ones did.
run_tests() {
    local name outcome
    for name in $(compgen -A function test_ | grep -- "${ONLY:-.}"); do
        echo "$name"
        run_case "$name"
        cases_run=$((cases_run + 1))
        case $outcome in
        0 | "$inapplicable") ;;
        "$skipped") cases_skipped+=("$name") ;;
        *) cases_failed+=("$name") ;;
        esac
    done
}
