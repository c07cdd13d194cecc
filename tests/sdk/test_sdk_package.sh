#!/usr/bin/env bash
# The Debian package, unpacked into a temporary prefix.
# The tests run in a mount namespace where the checkout, the build and OpenSSL's prefix are empty.
if [ -z "${PQBOOT_UNSHARED:-}" ] && unshare --map-root-user --mount true 2>/dev/null; then
    PQBOOT_UNSHARED=1 exec unshare --map-root-user --mount bash "$0"
fi
# shellcheck source=tests/sdk/common.sh
. "$PQBOOT_SOURCE/tests/sdk/common.sh"
needs dpkg-shlibdeps

cd "$scratch"
cp "$PQBOOT_SOURCE/tests/sdk/programs/memory_functions.c" .
expect 0 cpack --config "$PQBOOT_BUILD/CPackConfig.cmake" -B packed
package=$(echo "$scratch"/packed/pqboot_*.deb)
dpkg-deb --extract "$package" "an odd root"
use_prefix "$scratch/an odd root/usr"
openssl=$(cached OPENSSL_ROOT_DIR)
static=$(cached OPENSSL_USE_STATIC_LIBS)

if [ -n "${PQBOOT_UNSHARED:-}" ]; then
    for folder in ${static:+"$openssl"} "$PQBOOT_BUILD" "$PQBOOT_SOURCE"; do
        mount -t tmpfs empty "$folder"
    done
else
    echo "There are no mount namespaces here, so the checkout stays in reach."
fi

test_it_does_the_demo_and_builds_the_example_for_each_emulated_board() {
    do_the_demo
    for library in "$prefix"/share/pqboot/boards/qemu-*/libpqboot.a; do
        run_the_example "$(basename "$(dirname "$library")")"
    done
}

test_the_example_links_for_the_other_boards() {
    expect 0 pqboot keygen --root 128s keys
    for library in "$prefix"/share/pqboot/boards/*/libpqboot.a; do
        board=$(basename "$(dirname "$library")")
        if [[ $board != qemu-* ]]; then
            build_the_example -DBOARD="$board" -DLAYOUT=
            expect 0 pqboot verify --keys keys --board "$board" "my project/build/counter.img"
        fi
    done
}

test_it_evaluates_with_the_shipped_scenarios_and_profiles() {
    expect 0 pqboot evaluate "$prefix/share/pqboot/scenarios/drain.csv" --policy paper \
        --image-size 16K --out results --json
    expect_json '.saving > 0'
}

test_it_depends_on_every_library_and_program_that_it_needs() {
    dpkg-deb --field "$package" Depends | tr -d ' ' | tr ',|' '\n' | sed 's/(.*//' >depends
    grep -qx qemu-system-misc depends
    grep -qx gnuplot-nox depends
    for library in $(readelf --dynamic "$PQBOOT" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p'); do
        dpkg-query --search "*/$library" | cut -d: -f1 | grep -qxFf depends ||
            fail "nothing in Depends gives $library"
    done
    ! readelf --dynamic "$PQBOOT" | grep 'RUNPATH\|RPATH' || fail "it has a library path"
}

# A static OpenSSL names its own prefix, which may be in build/. The next test shows that it is inert.
test_it_names_no_folder_of_the_checkout() {
    find "$prefix" -type f -exec strings --all {} + >texts
    grep -F -e "$PQBOOT_SOURCE/" -e "$PQBOOT_BUILD/" texts >named || true
    ! grep -vF -e "${openssl:-none}/ssl" -e "${openssl:-none}/lib/" named || fail "it names those"
}

test_it_ignores_a_configuration_in_the_folder_where_openssl_was_built() {
    only_when [ -n "$static" ]
    [ -n "${PQBOOT_UNSHARED:-}" ] || skip "this user cannot make a mount namespace"
    mkdir -p "$openssl/ssl"
    printf '%s\n' 'openssl_conf = a' '[a]' 'alg_section = b' '[b]' 'default_properties = fips=yes' \
        >"$openssl/ssl/openssl.cnf"
    expect 0 pqboot keygen --root 128s keys
    OPENSSL_CONF=$openssl/ssl/openssl.cnf expect 2 pqboot keygen --root 128s more-keys
}

test_the_man_page_has_every_command_and_option() {
    needs groff
    gunzip <"$prefix/share/man/man1/pqboot.1.gz" | groff -man -ww -Tascii -P-cbou -rLL=200n >page 2>err
    [ ! -s err ] || fail "groff warns: $(cat err)"
    pqboot --help | sed -n 's/^  \([a-z]\+\( [a-z]\+\)\?\) .*/\1/p' >commands
    grep -qx 'policy check' commands
    while read -ra command; do
        pqboot "${command[@]}" --help | sed -n 's/^Usage: //p; s/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p' >wanted
        while read -r text; do
            grep -qF -- "$text" page || fail "the page lacks '$text'"
        done <wanted
    done <commands
}

# completes WANTED WORD...
completes() {
    COMP_WORDS=(pqboot "${@:2}") COMP_CWORD=$(($# - 1))
    _pqboot
    [ "${COMPREPLY[*]}" = "$1" ] || fail "'${*:2}' gave '${COMPREPLY[*]}', not '$1'"
}

test_completion_offers_commands_and_their_own_options() {
    # shellcheck source=/dev/null # it is generated
    . "$prefix/share/bash-completion/completions/pqboot"
    completes 'policy' pol
    completes 'check explain show' policy ''
    completes '--security-counter' sign --keys k --sec
    completes '--help' policy check --h
    completes '' keygen --sec
    completes '' sign ''
}

test_the_layout_decides_how_large_an_application_links() {
    cp -r "$prefix/share/pqboot/example" project
    expect 0 pqboot keygen --root 128s project/keys
    echo 'const char ballast[1500000] = {1};' >>project/main.c
    expect 0 cmake -S project -B build -G Ninja -DCMAKE_EXE_LINKER_FLAGS=-Wl,--undefined=ballast
    expect 1 cmake --build build
    grep -q "region .FLASH' overflowed" out
    printf '[slots]\nsize = 2M\n' >project/layout.ini
    expect 0 cmake --build build
    [ "$(stat -c %s build/counter.img)" -gt 1500000 ]
    printf '[slots]\nsize = 2000\n' >project/layout.ini
    expect 1 cmake --build build
    grep -q 'layout.ini:2: ' out err
}

test_an_application_gets_the_four_functions_that_gcc_may_call() {
    cp -r "$prefix/share/pqboot/example" project
    cp "$scratch/memory_functions.c" project/main.c
    expect 0 pqboot keygen --root 128s project/keys
    expect 0 cmake -S project -B build -G Ninja
    expect 0 cmake --build build
    expect 0 pqboot provision --keys project/keys --image build/counter.img device
    expect 0 pqboot run device
    grep -qx 'aabce bcede ..cde <=>' out || fail "it printed $(cat out)"
}

test_the_cmake_function_says_what_is_wrong() {
    cp -r "$prefix/share/pqboot/example" project
    expect 1 cmake -S project -B one -G Ninja -DBOARD=nonesuch
    grep -q "unknown board 'nonesuch'" err
    expect 1 cmake -S project -B two -G Ninja -DVERSION=
    grep -q 'needs VERSION' err
    sed -i '/^find_package/{h;d}; /^project/G' project/CMakeLists.txt
    expect 1 cmake -S project -B three -G Ninja
    grep -q "the compiler is the host's" err
    expect 0 cmake -S project -B four -G Ninja --toolchain "$prefix/share/cmake/pqboot/toolchain.cmake"
}

run_tests
