#!/usr/bin/env bash
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

empty_digest=$(sha256sum </dev/null | cut -c1-64)

# ends_with STATUS LINE...: how the runner ends on each core, for a file of these lines.
ends_with() {
    local status=$1 core
    shift
    printf '%s\n' "$@" >case.txt
    for core in host rv32; do
        PQBOOT_VECTORS=$PWD expect "$status" bash "$PQBOOT_SOURCE/tests/vectors/run" $core sha-256 case.txt
    done
}

test_a_record_must_agree_with_its_result() {
    ends_with 0 'msg =' "out = $empty_digest" 'result = pass'
    ends_with 1 'msg = 00' "out = $empty_digest" 'result = pass'
    ends_with 1 'msg =' "out = $empty_digest" 'result = fail'
}

test_a_file_without_records_fails() {
    ends_with 1 '# only a comment'
}

test_a_malformed_record_fails() {
    ends_with 2 'msg =' "out = $empty_digest"
    ends_with 2 'msg =' 'result = pass'
    ends_with 2 'msg = 0g' "out = $empty_digest" 'result = pass'
}

test_an_absent_file_is_skipped() {
    PQBOOT_VECTORS=$PWD expect 77 bash "$PQBOOT_SOURCE/tests/vectors/run" host sha-256 absent.txt
}

run_tests
