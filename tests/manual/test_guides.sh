#!/usr/bin/env bash
# Every guide's commands work. Where an outside SDK would build an image, an example stands in for it.
# shellcheck source=tests/manual/reader.sh
. "$PQBOOT_SOURCE/tests/manual/reader.sh"

with_a_fleet() {
    with_keys
    signed 1.0.0 app-1.0.img --class pump
    signed 2.0.0 app-2.0.img --class pump
    mkdir devices
    expect 0 pqboot provision --keys keys --image app-1.0.img devices/17
    expect 0 pqboot enroll --db fleet.db devices/17
}

before_ota() { in_a_checkout; }
before_wake-programs() { in_a_checkout; }
before_fleet() { with_a_fleet; }
before_rollouts() { with_a_fleet; }
before_console() { with_a_fleet; }

before_client() {
    export CC=riscv64-unknown-elf-gcc CFLAGS='-march=rv32imac -mabi=ilp32 -ffreestanding -fsyntax-only'
}

before_components() {
    with_keys
    echo stand-in | tee radio.bin >model.tflite
}

before_patches() {
    with_keys
    signed 1.0.0 v1.img
    signed 1.0.1 v2.img
}

before_production() {
    cp "$examples/sensor.elf" app.elf
    printf '%s\n' serial SN-1 SN-2 >serials.csv
}

before_rotating-keys() {
    with_keys
    mkdir server-keys
    pqboot policy show strict >mine.ini
    cp "$scratch/bundle" product.bundle
}

before_from-mcuboot() {
    with_keys
    signed 1.0.0 zephyr.signed.bin
    rm -r keys
    openssl genpkey -algorithm ed25519 -out mcuboot-ed25519.pem
}

before_esp-idf() {
    with_keys
    cp "$examples/esp32c6/hello.elf" app.elf
    signed 1.0.0 build/sensor.img --board esp32c6
}

before_zephyr() {
    with_keys
    signed 1.0.0 v1/zephyr/zephyr.signed.bin
    mv app.elf v1/zephyr/zephyr.elf
}

before_nuttx() {
    with_keys
    signed 1.0.0 nuttx/nuttx.img
    mv app.elf nuttx/nuttx
}

# follow_guide NAME
follow_guide() {
    prepare_and_follow "docs/guides/$1.md"
    # `run` ends well even if the device gets nowhere.
    if grep -qs '^sensor' "$printed"; then
        was_printed 'sensor 2.0.0+0'
        was_printed '…nothing to install'
    fi
}

for page in "$PQBOOT_SOURCE"/docs/guides/*.md; do
    guide=$(basename "$page" .md)
    eval "test_$guide() { follow_guide $guide; }"
done

run_tests
