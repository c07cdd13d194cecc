#!/usr/bin/env bash
# The reference for the C API is what the headers say.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"
page=$PQBOOT_SOURCE/docs/reference/c-api.md

test_the_page_is_current() {
    expect 0 "$PQBOOT_SOURCE/scripts/c-api"
    diff "$page" out || fail "run: scripts/c-api > docs/reference/c-api.md"
}

test_every_function_that_the_compiler_sees_has_an_entry() {
    find "$PQBOOT_SOURCE/include" -name '*.h' -printf '#include "%P"\n' >all.c
    riscv64-unknown-elf-gcc -ffreestanding -fsyntax-only -I "$PQBOOT_SOURCE/include" -aux-info declared all.c
    grep -oP '\bpqb_\w+(?= \(|;$)' declared >calls
    grep -qx pqb_app_confirm calls
    while read -r call; do
        grep -qxF "### \`$call\`" "$page" || fail "$call has no entry"
    done <calls
}

test_a_call_without_a_comment_or_a_header_without_a_place_is_refused() {
    export PQBOOT_HEADERS=$PWD
    for gap in '' '\n'; do
        cp -r "$PQBOOT_SOURCE/include/pqboot" .
        sed -i "s/^void pqb_app_restart(void);/&\n${gap}void pqb_app_new(void);/" pqboot/app.h
        expect_error 1 'has no comment' "$PQBOOT_SOURCE/scripts/c-api"
    done
    touch pqboot/new.h
    expect_error 1 'does not list include/pqboot/new.h' "$PQBOOT_SOURCE/scripts/c-api"
}

run_tests
