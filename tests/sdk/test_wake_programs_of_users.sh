#!/usr/bin/env bash
# pqboot_add_wake_program, and pqboot_add_application's WAKE.
# shellcheck source=tests/sdk/project.sh
. "$PQBOOT_SOURCE/tests/sdk/project.sh"

test_a_wake_program_gets_the_c_library_and_the_applications_state() {
    project C "pqboot_add_wake_program(napper SOURCES \"$programs/waking.c\")" \
        "app(app SOURCES \"$programs/waking.c\" WAKE napper)"
    expect 0 cmake --build build
    device_with build/app.img --handoff monitor
    expect 0 pqboot run device --json
    expect 0 pqboot run device --json --warm
    [ "$(cat err)" = 'wake program, start 2' ] || fail "$(cat err)"
    expect 0 pqboot run device --json --warm
    [ "$(cat err)" = $'wake program, start 3\napplication, start 4' ] || fail "$(cat err)"
}

test_the_image_is_signed_again_when_only_the_wake_program_changes() {
    echo 'int main(void) { return 0; }' | tee main.c >wake.c
    project C 'pqboot_add_wake_program(napper SOURCES wake.c)' 'app(app SOURCES main.c WAKE napper)'
    expect 0 cmake --build build
    echo 'const char *volatile word = "a new word"; int main(void) { return *word; }' >wake.c
    touch --date '2 seconds' wake.c
    expect 0 cmake --build build
    grep -aq 'a new word' build/app.img
}

# refused TEXT LINE...: with those lines, a project is so refused.
refused() {
    project C
    printf '%s\n' "${@:2}" >>CMakeLists.txt
    expect 1 cmake -B build
    tr -s '\n ' ' ' <err | grep -qF -- "$1" || fail "it did not say '$1': $(cat err)"
}

test_a_mistake_is_named_when_cmake_runs() {
    touch main.c
    refused 'pqboot_add_wake_program needs SOURCES' 'pqboot_add_wake_program(napper)'
    refused 'WAKE napper is not a target of pqboot_add_wake_program' \
        'app(app SOURCES main.c WAKE napper)'
    refused 'is linked for qemu-virt64, and not for qemu-virt' \
        'pqboot_add_wake_program(napper SOURCES main.c BOARD qemu-virt64)' \
        'app(app SOURCES main.c WAKE napper)'
}

run_tests
