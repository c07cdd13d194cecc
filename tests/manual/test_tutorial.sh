#!/usr/bin/env bash
# A newcomer's first commands work, and print what the pages show.
# shellcheck source=tests/manual/reader.sh
. "$PQBOOT_SOURCE/tests/manual/reader.sh"

test_the_readme() {
    ln -s "$PQBOOT_BUILD" build
    follow README.md
    grep -q 'booted 1.0.0' "$printed"
}

test_the_tutorial() {
    follow docs/start/tutorial.md
    grep -q halted "$printed"
}

run_tests
