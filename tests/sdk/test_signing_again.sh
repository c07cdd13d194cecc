#!/usr/bin/env bash
# A build signs again when a file that the image depends on has changed, and only then.
# shellcheck source=tests/sdk/project.sh
. "$PQBOOT_SOURCE/tests/sdk/project.sh"

# follows_its_bundle IMAGE: of the project in `build`, whose sign options name the file `bundle`.
# That is made only now, after the project was configured.
follows_its_bundle() {
    cp "$scratch/bundle" bundle
    expect 0 cmake --build build
    touch signed
    expect 0 cmake --build build
    [ ! "$1" -nt signed ] || fail "it signed again, though nothing had changed"

    expect 0 pqboot bundle --keys "$keys" --epoch 2 --policy default newer
    cp newer bundle
    expect 0 cmake --build build
    local signature
    signature=$(tail -c 1024 newer | head -c 32 | basenc --base16)
    [[ $(basenc --base16 -w0 "$1") == *$signature* ]] || fail "the image still holds the old bundle"
}

test_an_application_follows_its_bundle() {
    echo 'int main(void) { return 0; }' >main.c
    project C "app(app SOURCES main.c SIGN_OPTIONS --bundle \"$PWD/bundle\")"
    follows_its_bundle build/app.img
}

# Zephyr's own part of the build is a stand-in.
test_zephyrs_image_follows_its_bundle() {
    project C 'add_custom_target(zephyr_property_target)' \
        'set(logical_target_for_zephyr_elf final)' 'add_executable(final IMPORTED)' \
        "set_target_properties(final PROPERTIES IMPORTED_LOCATION $PQBOOT_BUILD/examples/hello.elf)" \
        "set(CONFIG_PQBOOT_KEYS $keys)" 'set(CONFIG_PQBOOT_BOARD qemu-virt)' \
        "set(CONFIG_PQBOOT_SIGN_OPTIONS --bundle=$PWD/bundle)" \
        'set(CONFIG_MCUBOOT_IMGTOOL_SIGN_VERSION 1.0.0)' 'set(KERNEL_NAME zephyr)' \
        "set(APPLICATION_SOURCE_DIR $PWD)" "set(ZEPHYR_BINARY_DIR $PWD/build)" \
        "include($PQBOOT_SOURCE/integrations/zephyr/sign.cmake)"
    follows_its_bundle build/zephyr.signed.bin
}

run_tests
