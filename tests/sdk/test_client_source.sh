#!/usr/bin/env bash
# The client as an RTOS takes it: the installed sources, compiled with flags that are not ours.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

cd "$scratch"
expect 0 cmake --install "$PQBOOT_BUILD" --prefix "$scratch/prefix"
source=$scratch/prefix/share/pqboot/source
mapfile -t files < <(sed "s|^|$source/|" "$source/client/sources.txt")

# needs_only_its_port COMPILER FLAG...
needs_only_its_port() {
    expect 0 "$@" -ffreestanding -Wall -Wextra -Werror -I "$source/include" -iquote "$source" -c "${files[@]}"
    llvm-nm --extern-only --defined-only --just-symbol-name ./*.o | grep -v '^$\|:$' | sort -u >defined
    llvm-nm --undefined-only --just-symbol-name ./*.o | grep -v '^$\|:$' | sort -u >used
    grep -qx pqb_ota_download defined
    ! grep -v '^pqb_' defined || fail "it defines those"
    comm -13 defined used | grep -vxE 'mem(cpy|set)|__[a-z]+[sd]i3' >needed
    echo pqb_board | diff - needed
}

test_gcc_with_no_optimisation_and_no_atomics() {
    needs_only_its_port riscv64-unknown-elf-gcc -march=rv32imc -mabi=ilp32 -std=gnu17 -O0
}

test_clang_with_short_enums() {
    needs_only_its_port clang --target=riscv32-unknown-elf -march=rv32imac -std=c11 -O2 -fshort-enums
}

test_every_integration_is_installed_whole() {
    diff -r --exclude build --exclude keys --exclude cmake "$PQBOOT_SOURCE/integrations" "$source/integrations"
}

run_tests
