#!/usr/bin/env bash
# Mistakes on the command line, and habits from imgtool.
# shellcheck source=tests/signing/common.sh
. "$PQBOOT_SOURCE/tests/signing/common.sh"

test_a_wrong_option_is_named_as_it_was_typed() {
    expect_error 2 "invalid option -- 'z';" sign -v 1 -z9 "$payload" image
    expect_error 2 "invalid option -- 'z';" sign -v 1 -hz "$payload" image
    expect_error 2 "unrecognized option '--zap=9';" sign -v 1 --zap=9 "$payload" image
    expect_error 2 "option '--slot' is ambiguous" sign -v 1 --slot 1M "$payload" image
    expect_error 2 "'--pad' doesn't allow an argument" sign -v 1 --pad=1 "$payload" image
    expect_error 2 "requires an argument -- 'v'" sign "$payload" image -v
    expect_error 2 "--custom-tlv takes TYPE VALUE" sign -v 1 "$payload" image --custom-tlv 0xa0
    expect_error 2 "'--z?[2J?'" sign -v 1 $'--z\e[2J\n' "$payload" image
    expect 2 sign --zap --json
    expect_json '.error | contains("--zap")'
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

test_an_abbreviation_is_refused() {
    expect_error 2 "'--conf' is not an option; if you mean --confirm" sign -v 1 --conf "$payload" image
    expect_error 2 "if you mean --version" sign --vers 1 "$payload" image
    expect_error 2 "if you mean --version" sign --vers=1 "$payload" image
    expect_error 2 "if you mean --burn-epochs" pqboot provision --burn
    [ ! -e image ]
}

test_options_may_be_spelt_and_placed_in_any_usual_way() {
    expect 0 sign --version 1.2 --counter 7 --custom-tlv 0xa0 --pad "$payload" image
    expect 0 sign "$payload" -v1.2 --custom-tlv=0xa0 --pad again --security-counter=7
    cmp image again
    expect 0 pqboot sign --key "$keys" -s 7 --custom-tlv 0xa0 --pad -v 1.2 -- "$payload" --help
    cmp image ./--help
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
