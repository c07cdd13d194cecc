#!/usr/bin/env bash
# Mistakes on the command line, and habits from imgtool.
# shellcheck source=tests/signing/common.sh
. "$PQBOOT_SOURCE/tests/signing/common.sh"

test_a_wrong_option_is_named_as_it_was_typed() {
    expect_error 2 "unknown option '-z';" sign -v 1 -z9 "$payload" image
    expect_error 2 "unknown option '-z';" sign -v 1 -hz "$payload" image
    expect_error 2 "unknown option '--zap';" sign -v 1 --zap=9 "$payload" image
    expect_error 2 "ambiguous option '--slot'" sign -v 1 --slot 1M "$payload" image
    expect_error 2 "--pad takes no value" sign -v 1 --pad=1 "$payload" image
    expect_error 2 "no value after '-v'" sign "$payload" image -v
    [ ! -e image ]
}

test_what_only_imgtool_has_is_refused_with_advice() {
    expect_error 2 "'-k', which is imgtool's; give --keys" pqboot sign -k key.pem "$payload" image
    expect_error 2 "use --slot-address" sign -v 1 -x0x1000 "$payload" image
    expect_error 2 "use --slot-address" sign -v 1 --hex-addr=0x1000 "$payload" image
    expect_error 2 "encrypted images are not supported" sign -v 1 --clear "$payload" image
    expect_error 2 "in the folder KEYS" pqboot keygen -k key.pem -t ed25519
    expect_error 2 "use 'pqboot inspect'" pqboot dumpinfo image
    expect_error 2 "see 'pqboot inspect --help'" pqboot inspect -x image
    expect_error 2 "see 'pqboot --help'" pqboot nonesuch
    [ ! -e image ] && [ ! -e key.pem ]
}

test_one_key_in_place_of_the_folder_is_explained() {
    local advice="ed25519.pem: it is a file, but --keys takes the folder"
    expect_error 2 "$advice" pqboot sign --key "$keys/ed25519.pem" -v 1 "$payload" image
    expect 0 sign -v 1 "$payload" image
    expect_error 2 "$advice" pqboot verify --key "$keys/ed25519.pem" image
}

test_help_takes_a_command() {
    expect 0 pqboot help sign
    grep -q '^Usage: pqboot sign ' out
    expect 0 pqboot help policy explain
    grep -q '^Usage: pqboot policy explain ' out
    expect 0 pqboot help
    grep -q '^Usage: pqboot COMMAND ' out
}

test_an_abbreviated_json_is_heeded() {
    expect 0 sign -v 1 --js "$payload" image
    expect_json '.version == "1.0.0+0"'
}

test_an_elf_file_is_not_replaced_by_its_image() {
    cp "$PQBOOT_BUILD/examples/hello.elf" app.elf
    expect_error 2 "it is an ELF file, and is never overwritten" sign -v 1 app.elf ./app.elf
    cmp app.elf "$PQBOOT_BUILD/examples/hello.elf"
    cp "$payload" app.bin
    expect 0 sign -v 1 app.bin app.bin
    expect_payload app.bin "$payload"
}

test_padding_with_another_erased_value_gets_a_warning() {
    expect 0 sign -v 1 --pad "$payload" image
    [ ! -s err ]
    expect 0 sign -v 1 --pad -R 0 "$payload" image
    grep -q "warning: the trailer marks" err
}

test_a_token_is_not_saved_over_a_key() {
    expect 0 sign -v 1 "$PQBOOT_BUILD/examples/hello.elf" image
    expect 0 pqboot provision --keys "$keys" --image image device
    cp "$keys/root.pem" key.pem
    expect_error 2 "it is a key, and is never overwritten" pqboot attest device --save key.pem
    cmp key.pem "$keys/root.pem"
}

test_a_vendor_alone_is_not_ignored() {
    expect_error 2 "needs a LEVEL" pqboot threat --db fleet.db --vendor example.com
}

run_tests
