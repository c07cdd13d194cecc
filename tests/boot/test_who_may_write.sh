#!/usr/bin/env bash
# The state has one owner, and the secret one reader.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

# compile STATEMENT: in a function that is given the store.
compile() {
    printf '#include "lib/store/store.h"\nvoid f(pqb_store *store) { %s; }\n' "$1" |
        LC_ALL=C cc -fsyntax-only -I "$PQBOOT_SOURCE" -I "$PQBOOT_SOURCE/include" -x c -
}

# users PATTERN: the device's source files that match.
users() {
    (cd "$PQBOOT_SOURCE" && grep -rlE --include='*.[ch]' "$1" lib firmware arch client)
}

test_the_compiler_refuses_a_write_to_the_state() {
    expect 0 compile 'pqb_store_raise_threat(store, pqb_store_state(store)->threat)'
    expect 1 compile 'pqb_store_state(store)->threat = 0'
    grep -qE 'read-only|const-qualified' err
    expect 1 compile 'store->private_state.threat = 0'
    grep -q poisoned err
}

test_only_the_store_and_the_updater_edit_or_journal_the_state() {
    [ "$(users 'pqb_store_edit|pqb_journal_commit' | cut -d/ -f1,2 | sort -u | xargs)" = \
        'lib/store lib/update' ]
}

test_one_function_reads_the_secret() {
    [ "$(users 'port(->|\.)secret\b')" = lib/store/device.h ]
}

run_tests
