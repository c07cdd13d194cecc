# shellcheck shell=bash
# What an installed pqboot must be able to do. These use whichever command is on the PATH.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

# cached NAME: a variable of the build's CMake cache.
cached() {
    sed -n "s/^$1:[A-Z]*=//p" "$PQBOOT_BUILD/CMakeCache.txt"
}

# use_prefix FOLDER: from now on, pqboot is the one installed there.
use_prefix() {
    prefix=$1
    PQBOOT=$prefix/bin/pqboot
    PATH=$prefix/bin:$PATH
}

# Signs, boots, tampers, updates and reverts, as scripts/demo does.
do_the_demo() {
    local examples=$prefix/share/pqboot/examples
    expect 0 pqboot keygen --root 128s keys
    expect 0 pqboot sign --keys keys --version 1.0.0 "$examples/hello.bin" v1.img
    expect 0 pqboot provision --keys keys --image v1.img --policy paper device
    expect 0 pqboot run device --json
    expect_json '.booted and .admission'
    expect 0 pqboot run device --battery 70 --json
    expect_json '.mode == "hybrid"'
    expect 0 pqboot attest device

    cp -r device tampered
    flip_byte tampered/flash.img $(($(region qemu-virt 'primary slot' offset) + 1024))
    expect 1 pqboot run tampered --battery 1

    expect 0 pqboot sign --keys keys --version 1.1.0 "$examples/no-confirm.elf" faulty.img
    expect 0 pqboot run device --stage faulty.img --json
    expect_json '.version == "1.1.0+0"'
    expect 0 pqboot run device --json
    expect_json '.version == "1.0.0+0"'
}

# build_the_example [OPTION]...: into "my project/build", with the keys in `keys`.
build_the_example() {
    rm -rf "my project"
    cp -r "$prefix/share/pqboot/example" "my project"
    expect 0 cmake -S "my project" -B "my project/build" -G Ninja -DKEYS="$PWD/keys" "$@"
    expect 0 cmake --build "my project/build"
}

# run_the_example BOARD
run_the_example() {
    build_the_example -DBOARD="$1" -DVERSION=3.0.0
    expect 0 pqboot provision --keys keys --board "$1" --layout "my project/layout.ini" \
        --image "my project/build/counter.img" "on-$1"
    expect 0 pqboot run "on-$1"
    expect 0 pqboot run "on-$1"
    grep -q '^counter 3, start 2' out || fail "the example did not run on $1: $(cat out)"
}
