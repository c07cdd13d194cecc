#!/usr/bin/env bash
# What an application sees of pqboot: the headers, and the symbols of each board's library.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

# Only the public headers are in reach, as in an installation.
compile() {
    expect 0 riscv64-unknown-elf-gcc -ffreestanding -Wall -Wextra -Wpedantic -Werror \
        -I "$PQBOOT_SOURCE/include" "$@"
}

headers() {
    find "$PQBOOT_SOURCE/include" -name '*.h' -printf '#include <%P>\n'
}

test_each_header_compiles_alone_in_c_and_in_cxx() {
    headers | split --lines 1 - alone-
    sed -i '$a int something;' alone-*
    compile -fsyntax-only -std=c11 -x c alone-*
    compile -fsyntax-only -std=c++11 -x c++ alone-*
    compile -fsyntax-only -std=c++20 -x c++ alone-*
}

test_cxx_calls_every_function_by_its_c_name() {
    headers >all.c
    compile -fsyntax-only -aux-info declared all.c
    sed -n 's/.* extern [^(]*\b\(pqb_[a-z0-9_]*\)\( (.*\|;\)/\1/p' declared >names
    grep -qx pqb_app_confirm names
    echo pqb_board >>names
    sed 's/.*/auto *use_& = \&&;/' names | cat all.c - >all.cpp
    echo 'pqb_coap_settings settings = PQB_COAP_DEFAULTS;' >>all.cpp
    compile -std=c++11 -c all.cpp
    riscv64-unknown-elf-nm --undefined-only --just-symbols all.o >wanted
    ! grep -v '^pqb_' wanted || fail "those lack PQB_BEGIN_DECLS"
}

test_every_symbol_of_a_library_starts_with_pqb() {
    local library
    for library in "$PQBOOT_BUILD"/share/pqboot/boards/*/libpqboot.a; do
        riscv64-unknown-elf-nm --extern-only --defined-only --just-symbols "$library" >defined
        grep -qx pqb_app_confirm defined
        ! grep -vxE 'pqb_.*|__wrap_pqb_.*|_start|mem(cpy|move|set|cmp)' defined ||
            fail "$library defines those"
    done
}

run_tests
