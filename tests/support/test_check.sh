#!/usr/bin/env bash
# The scripts' own runner: no case may be left out in silence.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"
unset_only=(env -u ONLY)

# script LINE...: a test script of those lines, with a last case that leaves the file `last`.
script() {
    printf '%s\n' ". '$PQBOOT_SOURCE/tests/support/check.sh'" "test_z() { touch '$PWD/last'; }" \
        "$@" >script
}

test_a_filter_that_matches_no_case_fails() {
    script run_tests
    expect_error 1 "none matches absent" env ONLY=absent bash script
    expect 0 env ONLY=z bash script
}

test_a_script_that_runs_no_case_fails() {
    script 'exit 0' run_tests
    expect_error 1 "no case ran" "${unset_only[@]}" bash script
}

test_a_case_stops_at_its_first_failure_and_later_cases_still_run() {
    script "test_a() { false; touch '$PWD/went-on'; }" run_tests
    expect_error 1 "FAILED: test_a" "${unset_only[@]}" bash script
    [ -e last ]
    [ ! -e went-on ]
}

test_a_case_that_exits_early_fails() {
    script 'test_a() { exit 0; }' run_tests
    expect_error 1 "FAILED: test_a" "${unset_only[@]}" bash script
}

test_a_skipped_case_is_reported_and_later_cases_still_run() {
    script 'test_a() { needs an-absent-program; }' run_tests
    expect 77 "${unset_only[@]}" bash script
    grep -qF "an-absent-program is not installed" err
    [ -e last ]
}

test_a_skip_hides_no_failure() {
    script 'test_a() { skip why; }' 'test_b() { false; }' run_tests
    expect 1 "${unset_only[@]}" bash script
}

run_tests
