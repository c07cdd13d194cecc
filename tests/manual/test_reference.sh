#!/usr/bin/env bash
# The commands on the pages of concepts and reference work, and print what those show.
# shellcheck source=tests/manual/reader.sh
. "$PQBOOT_SOURCE/tests/manual/reader.sh"

before_qemu-sifive-u() { in_a_checkout; }
before_qemu-virt64() { in_a_checkout; }
before_esp32c6() { in_a_checkout; }
before_layout() { with_keys; }
before_policy() { with_keys; }

before_isolation() {
    in_a_checkout
    signed 1.0.0 app.img
}

before_devices() {
    with_keys
    signed 1.0.0 hello.img
    cp "$examples/esp32c6/hello.elf" app.elf
    signed 1.0.0 app.img --board esp32c6
    printf '%s\n' SN-0001 SN-0002 >serials.csv
}

before_evidence() {
    with_keys
    signed 1.0.0 app.img
    expect 0 pqboot provision --keys keys --bundle "$scratch/bundle" --image app.img device
}

before_signing() {
    ln -s "$PQBOOT_BUILD" build
    pqboot policy show strict >mine.ini
}

# tests/fleet and tests/api cover what the two pages on a running server show.
while read -r page; do
    eval "test_$(basename "$page" .md)() { prepare_and_follow $page; }"
done < <(cd "$PQBOOT_SOURCE" && grep -rl '^```' docs/concepts docs/reference --exclude={server,api}.md)

run_tests
