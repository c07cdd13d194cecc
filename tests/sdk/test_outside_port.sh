#!/usr/bin/env bash
# The example port, copied from an installation and built in another folder with nothing else.
# shellcheck source=tests/sdk/common.sh
. "$PQBOOT_SOURCE/tests/sdk/common.sh"

cd "$scratch"
expect 0 cmake --install "$PQBOOT_BUILD" --prefix "$scratch/an odd prefix"
use_prefix "$scratch/an odd prefix"
example=$prefix/share/pqboot/example-port
keys=$scratch/keys port="$scratch/my port"
board=$scratch/my-board image=$port/build/hello.img
expect 0 pqboot keygen --root 128s "$keys"
expect 0 pqboot bundle --keys "$keys" "$scratch/bundle"
cp -r "$example" "$port"
expect 0 cmake -S "$port" -B "$port/build" -DKEYS="$keys" -DCMAKE_C_FLAGS='-Wall -Wextra -Werror'
expect 0 cmake --build "$port/build" --parallel 2
cp -r "$port/build/my-board" "$board"

# provision BOARD [OPTION]...: the folder `device`.
provision() {
    expect 0 pqboot provision --keys "$keys" --bundle "$scratch/bundle" --image "$image" \
        --board "$@" device
}

# greets VERSION [OPTION]...
greets() {
    expect 0 pqboot run device "${@:2}"
    grep -q "^hello from my-board, version $1" out || fail "version $1 did not run: $(cat out err)"
}

# lives HANDOFF: boots, attests, updates, and refuses an image that was changed.
lives() {
    provision "$board" --handoff "$1"
    greets 1
    greets 1 --battery 70
    expect 0 pqboot attest device
    expect 0 pqboot sign --keys "$keys" --board "$board" --version 2.0.0 "$port/build/hello.elf" v2.img
    greets 2 --stage v2.img
    greets 2
    expect 0 pqboot attest device --json
    expect_json 'tostring | contains("2.0.0")'
    flip_byte device/flash.img $(($(region "$board" 'primary slot' offset) + 2048))
    expect 0 pqboot run device --json
    expect_json '.version != "2.0.0+0"'
}

test_it_is_under_400_lines_and_uses_no_other_port() {
    [ "$(find "$example" -type f -exec cat {} + | wc -l)" -lt 400 ]
    riscv64-unknown-elf-nm --line-numbers "$board/boot.elf" >symbols
    grep -q 'my_flash_write.*/my port/drivers.c' symbols
    diff /dev/null <(grep 'ports/' symbols)
}

test_it_lives_under_locked() {
    lives locked
}

test_it_lives_under_the_monitor() {
    lives monitor
}

test_it_runs_wake_programs_with_no_code_of_its_own() {
    local handoff source=$PQBOOT_SOURCE/tests/sdk/programs/waking.c
    printf '%s\n' 'cmake_minimum_required(VERSION 3.22)' 'find_package(pqboot 0.1 REQUIRED)' \
        'project(waking LANGUAGES C)' \
        "pqboot_add_wake_program(napper SOURCES \"$source\" BOARD \"$board\")" \
        "pqboot_add_application(app SOURCES \"$source\" BOARD \"$board\" WAKE napper" \
        "KEYS \"$keys\" VERSION 1.0.0)" >CMakeLists.txt
    expect 0 cmake -B build -G Ninja
    expect 0 cmake --build build
    for handoff in locked monitor; do
        rm -rf device
        image=build/app.img provision "$board" --handoff $handoff
        expect 0 pqboot run device
        expect 0 pqboot run device --warm --json
        expect_json '.program == "wake" and .ending == "sleep"'
    done
}

test_it_has_the_same_defences_against_glitches() {
    expect 0 riscv64-unknown-elf-objdump --disassemble-zeroes --disassemble=my_watchdog_stop \
        "$board/boot.elf"
    grep -q unimp out
    riscv64-unknown-elf-nm --line-numbers "$board/boot.elf" >symbols
    grep -q '__riscv_restore_0.*checked_frames.S' symbols
}

test_it_conforms() {
    provision "$board"
    dd if="$board/conformance.bin" of=device/flash.img conv=notrunc status=none
    expect 0 pqboot run device --json --timeout 120
    expect 0 pqboot run device --json --warm
    grep -qx 'conformance: [1-9][0-9]* passed, 0 failed' err || fail "$(cat err)"
}

test_another_project_builds_for_its_folder() {
    cp -r "$prefix/share/pqboot/example" counter
    printf '%s\n' '[layout]' 'format = 1' '[slots]' 'size = 256K' '[partition starts]' 'size = 16K' \
        >counter/layout.ini
    expect 0 cmake -S counter -B counter/build -G Ninja -DKEYS="$keys" -DBOARD="$board"
    expect 0 cmake --build counter/build
    image=counter/build/counter.img provision "$board" --layout counter/layout.ini
    expect 0 pqboot run device
    expect 0 pqboot run device
    grep -q '^counter 1, start 2' out
}

# QEMU is started by hand here, as a board that a programmer has written those files to.
test_with_no_emulator_it_gets_files_for_a_programmer() {
    cp -r "$board" real
    sed -i '/^\[qemu]/,$d' real/board.ini
    provision "$PWD/real"
    expect_error 2 emulat pqboot run device
    cp device/{flash,fuses}.img .
    truncate --size 32M flash.img fuses.img
    expect 64 timeout 300 qemu-system-riscv32 -M virt -cpu sifive-e31 -bios none -nographic \
        -drive if=pflash,unit=0,format=raw,file=flash.img \
        -drive if=pflash,unit=1,format=raw,file=fuses.img </dev/null
    grep -q '^hello from my-board, version 1' out
}

# refused EDIT TEXT [FILE]: with that edit of its CMakeLists.txt, or of FILE, the port is so refused.
refused() {
    cp -r "$example/." changed
    sed -i "$1" "changed/${3:-CMakeLists.txt}"
    expect 1 cmake -S changed -B changed/build -G Ninja
    tr -s '\n ' ' ' <err | grep -qF -- "$2" || fail "it did not say '$2': $(cat err)"
}

test_a_wrong_choice_of_parts_is_named() {
    refused 's/ checked-returns//' 'WITHOUT or OWN: checked-returns'
    refused 's/ recovery / recover /' "unknown part 'recover'"
    refused 's/ services / WITHOUT services WITH /' 'the part monitor needs services'
    refused 's/WITH start/WITHOUT start WITH/' 'the part start cannot be left out'
    refused 's/rv32imac KERNELS rv32/rv64imac KERNELS portable/' 'does not agree with xlen'
    refused 's/^journal_size.*/journal_size = 16K/' 'journal_size of five sectors' board.ini
}

test_with_two_definitions_of_a_kernel_the_link_fails() {
    echo 'void pqb_sha256_blocks(void); void pqb_sha256_blocks(void) {}' >>"$port/drivers.c"
    if cmake --build "$port/build" --target my-board-boot >out 2>&1; then fail "it linked"; fi
    grep -q "multiple definition of .pqb_sha256_blocks" out
}

run_tests
