#!/usr/bin/env bash
# `run` on a small disk of its own, which needs a mount namespace.
if [ -z "${PQBOOT_UNSHARED:-}" ] && unshare --map-root-user --mount true 2>/dev/null; then
    PQBOOT_UNSHARED=1 exec unshare --map-root-user --mount bash "$0"
fi
# shellcheck source=tests/emulated/common.sh
. "$PQBOOT_SOURCE/tests/emulated/common.sh"
[ -n "${PQBOOT_UNSHARED:-}" ] || skip "this user cannot make a mount namespace"

# on_a_disk COPY_OPTION: a device that has booted once, copied to `disk/dev`.
on_a_disk() {
    new_device paper "$v1"
    mkdir disk
    mount -t tmpfs -o size=8M small disk
    trap 'umount disk' EXIT
    cp -r "$1" dev disk/dev
}

fill_the_disk() {
    ! cat /dev/zero >disk/filler 2>/dev/null
}

test_a_copy_with_holes_says_that_the_disk_is_full_and_runs_once_it_is_not() {
    on_a_disk --sparse=always
    truncate --size 0 disk/dev/ram.bin
    truncate --reference dev/ram.bin disk/dev/ram.bin
    fill_the_disk
    expect_error 2 'No space left on device' pqboot run disk/dev
    rm disk/dev/ram.bin
    for _ in first second; do
        expect_error 2 'disk/dev/ram.bin: cannot open: No space left on device' pqboot run disk/dev
    done
    cmp dev/flash.img disk/dev/flash.img
    rm disk/filler
    expect 0 pqboot run disk/dev --json
    expect_json '.booted and (.admission | not)'
}

test_nothing_is_staged_on_a_full_disk() {
    sign 2.0.0 "$examples/hello.bin" v2.img
    on_a_disk --sparse=auto
    expect 0 pqboot run disk/dev
    cp -r disk/dev before
    fill_the_disk
    expect_error 2 'No space left on device' pqboot run disk/dev --stage v2.img
    diff -r before disk/dev
    expect 0 pqboot run disk/dev
}

run_tests
