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

# published_ends_with STATUS KIND: the same, for the published files in this folder.
published_ends_with() {
    PQBOOT_VECTORS=$PWD expect "$1" bash "$PQBOOT_SOURCE/tests/vectors/run" host "$2" "$2.txt"
}

# one_case FILE GROUP CASE: a file as both publishers lay it out, given the fields of each level.
one_case() {
    mkdir -p "${1%/*}"
    jq -n "{testGroups: [{$2} + {tests: [{tcId: 7, $3}]}]}" >"$1"
}

test_nists_prompt_is_checked_against_its_expected_results() {
    local set='ACVP Server/gen-val/json-files/SHA2-256-1.0'
    one_case "$set/prompt.json" 'testType: "AFT"' 'msg: "00", len: 0'
    one_case "$set/expectedResults.json" '' "md: \"${empty_digest^^}\""
    published_ends_with 0 sha-256

    one_case "$set/prompt.json" 'testType: "AFT"' 'msg: "00", len: 8'
    published_ends_with 1 sha-256
    grep -qx '# case 7' out

    one_case "$set/expectedResults.json" '' 'other: 1'
    published_ends_with 5 sha-256
    grep -q 'case 7 has no out' err
}

test_wycheproofs_verdict_must_hold() {
    local file=wycheproof/testvectors_v1/x25519_test.json zero='"00" * 32'
    local small_order="private: (\"11\" * 32), public: ($zero), shared: ($zero)"
    one_case $file '' "$small_order, result: \"acceptable\""
    published_ends_with 0 x25519
    one_case $file '' "$small_order, result: \"valid\""
    published_ends_with 1 x25519
}

test_a_published_file_that_yields_no_case_fails() {
    local set=gen-val/json-files/SHA2-256-1.0
    one_case $set/prompt.json 'testType: "MCT"' 'msg: "", len: 0'
    one_case $set/expectedResults.json '' "md: \"$empty_digest\""
    published_ends_with 1 sha-256
    grep -q ' 0 records' out
    : >$set/prompt.json
    published_ends_with 1 sha-256
}

test_a_copy_that_lacks_a_listed_file_fails() {
    mkdir -p wycheproof/testvectors_v1
    published_ends_with 2 x25519
    grep -q x25519_test.json err
}

run_tests
