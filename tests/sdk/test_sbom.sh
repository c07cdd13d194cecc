#!/usr/bin/env bash
# The CycloneDX lists agree with the binaries, read in other ways than scripts/sbom reads them.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"
lists=$PQBOOT_BUILD/share/pqboot/sbom

# version_in LIST COMPONENT
version_in() {
    jq -er --arg name "$2" '.components[] | select(.name == $name).version' "$lists/$1.cdx.json"
}

test_each_command_lists_exactly_the_shared_libraries_that_it_needs() {
    for name in pqboot pqboot-server; do
        objdump -p "$PQBOOT_BUILD/bin/$name" | awk '$1 == "NEEDED" && $2 !~ /^ld-/ { print $2 }' | sort >needed
        grep -q libsqlite3 needed
        jq -r '.components[].name' "$lists/$name.cdx.json" | grep '\.so' | sort | diff needed -
    done
}

test_versions_are_those_of_the_libraries_themselves() {
    needs dpkg-query
    for pair in jansson:libjansson sqlite3:libsqlite3 libcurl:libcurl libelf:libelf; do
        name=$(jq -r '.components[].name' "$lists/pqboot.cdx.json" | grep "^${pair#*:}\.so")
        [[ $(version_in pqboot "$name") == *"$(pkg-config --modversion "${pair%:*}")"* ]] ||
            fail "$name is not $(version_in pqboot "$name")"
    done
    jq -e '.components | all(.version)' "$lists"/pqboot.cdx.json >/dev/null
}

test_a_static_openssl_has_the_version_that_is_in_the_binary() {
    only_when grep -q '^OPENSSL_USE_STATIC_LIBS.*=ON' "$PQBOOT_BUILD/CMakeCache.txt"
    for name in pqboot pqboot-server; do
        strings "$PQBOOT_BUILD/bin/$name" >texts
        grep -qxF "$(version_in $name openssl)" texts
    done
}

test_firmware_lists_the_libraries_that_its_code_came_from() {
    local list=$lists/pqboot-firmware.cdx.json symbols=$PWD/libgcc wanted
    nm --defined-only --extern-only --just-symbols 2>/dev/null >"$symbols" \
        "$(riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -print-libgcc-file-name)"
    cd "$PQBOOT_BUILD/share/pqboot"
    for program in bench.elf boards/*/*.elf; do
        wanted=()
        if nm --just-symbols "$program" | grep -xFf "$symbols" >/dev/null; then
            wanted+=(libgcc)
        fi
        if grep -qaF /newlib/libc/ "$program"; then # a path in picolibc's debugging information
            wanted+=(picolibc)
        fi
        uses=$(jq -er --arg name "$program" '.dependencies[] | select(.ref == $name).dependsOn | join(" ")' "$list")
        [ "$uses" = "${wanted[*]}" ] || fail "$program has '${wanted[*]}', not '$uses'"
    done
    grep -qaF ") $(version_in pqboot-firmware libgcc)" bench.elf
    version_in pqboot-firmware picolibc | grep -q '^[0-9]'
}

test_digests_are_those_of_the_files() {
    jq -r '.components[] | select(.hashes) | "\(.hashes[0].content)  \(.name)"' \
        "$lists/pqboot-firmware.cdx.json" | sed '/  examples/!s|  |  share/pqboot/|' >digests
    grep -q qemu-virt/boot.bin digests
    env -C "$PQBOOT_BUILD" sha256sum --check --quiet <digests
}

test_the_consoles_packages_are_listed_and_its_tools_are_not() {
    only_when test -f "$PQBOOT_BUILD/share/pqboot/console/console.js"
    for name in pqboot pqboot-server; do
        jq -e --slurpfile package "$PQBOOT_SOURCE/console/package.json" '
            [.components[] | select(.purl // "" | startswith("pkg:npm/")) | {(.name): .version}] | add
            | contains($package[0].dependencies) and all(keys[]; in($package[0].devDependencies) | not)
        ' "$lists/$name.cdx.json" >/dev/null
    done
}

run_tests
