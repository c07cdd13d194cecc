# shellcheck shell=bash
# What cannot be the board's firmware is not signed, and what is not an output is not overwritten.
# shellcheck source=tests/signing/common.sh
. "$PQBOOT_SOURCE/tests/signing/common.sh"

examples=$PQBOOT_BUILD/examples
hello=$examples/hello.bin

# refused TEXT FILE [OPTION]...
refused() {
    expect_error 2 "$2: $1" sign -v 1 "${@:2}" image
    [ ! -e image ]
}

application_ram=$(pqboot layout --json | jq .ram.application)

# link CODE [OPTION]...: app.elf, of that assembly and 64 bytes of .bss, for qemu-virt unless $ram.
link() {
    printf '.globl _start\n.text\n%b\n.data\n%s\n.bss\n.zero %s\n' "$1" "${data-.word 1}" "${bss:-64}" >app.s
    echo "ENTRY(_start) SECTIONS { .text $code : { *(.text) }
        .data ${ram:-$application_ram} : AT(ADDR(.text) + SIZEOF(.text)) { *(.data) }
        .bss ${ram:-$application_ram} + SIZEOF(.data) : { *(.bss) }
        ${more:-} }" >app.ld
    riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -nostdlib -T app.ld app.s -o app.elf "${@:2}"
}

to_der() {
    sed '/-----/d' "$1" | base64 -d
}

test_an_archive_is_refused_by_name() {
    cp "$hello" app.bin
    local options kind
    while read -r options kind; do
        # shellcheck disable=SC2086 # two words
        cmake -E tar ${options%,*} file --format=${options#*,} app.bin
        refused "it is $kind archive" file
    done <<END
cf,gnutar a tar
cf,pax a tar
czf,gnutar a gzip
cjf,gnutar a bzip2
cJf,gnutar an xz
cf,zip a zip
cf,7zip a 7-Zip
END
    riscv64-unknown-elf-ar rc library app.bin
    refused "it is a static library" library
}

test_firmware_as_text_is_refused_however_it_is_saved() {
    riscv64-unknown-elf-objcopy -O srec "$examples/hello.elf" srec
    printf '\xef\xbb\xbf\r\n' | cat - srec >marked
    iconv -t UTF-16 srec >wide
    local file
    for file in srec marked; do
        refused "it is a Motorola S-record file" $file
    done
    refused "it is text in UTF-16" wide
    riscv64-unknown-elf-objcopy -O verilog "$examples/hello.elf" verilog
    refused "it is firmware as TI-TXT or Verilog text" verilog
    base64 "$hello" >encoded
    od -An -v -tx4 -w4 "$hello" >words
    for file in encoded words "$PQBOOT_SOURCE/examples/console.h"; do
        refused "it is text" "$file"
    done
}

test_a_key_is_refused_in_any_encoding() {
    PQBOOT_PASSPHRASE=secret expect 0 pqboot keygen --root-from "$keys" safe
    local key
    for key in "$keys"/{root,ed25519,mldsa-pqc.pub}.pem safe/ed25519.pem; do
        to_der "$key" >der
        refused "it is a key or certificate in DER" der
        printf '\r\n' >>der
        refused "it is a key or certificate in DER" der
        sed '/-----/d' "$key" >bare
        refused "it is a key or certificate in base64" bare
    done
    iconv -t UTF-16 "$keys/ed25519.pem" >wide
    refused "it is text in UTF-16" wide
}

test_every_boards_examples_are_signed_and_no_other_boards() {
    local folder board
    for folder in "$examples"/*/; do
        board=$(basename "$folder")
        expect 0 sign -v 1 --board "$board" "$folder/hello.elf" image
        expect 0 sign -v 1 --board "$board" "$folder/hello.bin" image
        [ ! -s err ]
    done
    rm image
    refused "it is a 64-bit program" "$examples/qemu-virt64/hello.elf"
    refused "it is a 32-bit program" "$examples/hello.elf" --board qemu-virt64
    refused "it is linked for another chip" "$examples/esp32c3/hello.elf" --board esp32c6
    refused "it is linked for another chip" "$examples/esp32c6/hello.elf" --board esp32c3
    from_hex "e901$(printf %060d 0)3254cdab" >idf.bin
    refused "it is an application for an ESP32, not for qemu-virt" idf.bin
}

test_an_elf_for_another_machine_or_other_ram_is_refused() {
    cp "$examples/hello.elf" arm.elf
    put_byte arm.elf 18 28
    refused "the ELF file is for Arm" arm.elf
    ram=0x20000000 link '_start: nop'
    refused "it is linked for another chip: it uses 68 bytes of RAM at 0x20000000" app.elf
    ram=0x90000000 data='' link '_start: nop'
    refused "it is linked for another chip" app.elf
    bss=0x100000 link '_start: nop'
    refused "it is linked for another chip" app.elf
    more='.registers 0x10000000 (NOLOAD) : AT(0x10000000) { . += 8; }' link '_start: nop'
    expect 0 sign -v 1 app.elf image
}

test_a_program_must_start_at_its_first_byte() {
    link '.word 0, 0, 0, 0\n_start: j _start'
    refused "its entry point is at $(address $((code + 16)))" app.elf
    riscv64-unknown-elf-objcopy -O ihex app.elf app.hex
    refused "its entry point is at $(address $((code + 16)))" app.hex
    link 'j other\nother: nop\n_start: nop'
    refused "its entry point" app.elf
    { from_hex 040000001400000003000000474e5500 && cat "$hello"; } >noted.bin
    refused "it starts with the linker's note" noted.bin
    local jump
    for jump in 'c.j _start\n.zero 0x6a8' 'c.j _start\n.zero 0x152' 'j _start\n.zero 0x1aaa6' \
        'j _start\n.zero 0x5550' '.option norelax\ntail _start\n.zero 0x1ab0'; do
        link "$jump\n_start: nop"
        expect 0 sign -v 1 app.elf image
    done
}

test_room_for_the_header_may_be_zeros_or_erased() {
    local fill
    for fill in '\0' '\377'; do
        head -c 512 /dev/zero | tr '\0' "$fill" | cat - "$hello" >room.bin
        riscv64-unknown-elf-objcopy -I binary -O ihex --change-addresses "$slot" room.bin room.hex
        expect 0 sign -v 1 room.bin image
        expect_payload image "$hello"
        expect 0 sign -v 1 -H 0x200 room.bin again
        cmp image again
        expect 0 sign -v 1 room.hex again
        cmp image again
        expect 0 sign -v 1 --pad-header room.bin image
        expect_payload image room.bin
        expect 0 sign -v 1 -H 0x100 room.bin image
        grep -q "warning: the payload starts with bytes of 0 or 0xff" err
    done
}

test_the_headers_load_address_can_be_set_and_is_kept() {
    expect 0 sign -v 1 --rom-fixed "$slot" "$hello" first
    expect 0 sign -v 2 first second
    expect_image second ".load_address == $((slot)) and .flags == 0"
    expect 0 pqboot provision --keys "$keys" --image second device
    expect 0 pqboot run device
    grep -q '^hello 2' out

    # As imgtool writes it: with the flag, and so with another hash.
    put_byte first 17 01
    head -c -144 first >flagged
    from_hex "0769280010002000$(sha256sum flagged | cut -c1-64)" >hash-area
    cat hash-area >>flagged
    expect 0 sign -v 2 flagged third
    grep -q "warning: .*its flag for a fixed address is left out" err
    cmp second third
}

test_no_settings_file_or_key_is_overwritten() {
    expect 0 sign -v 1 "$hello" image
    expect 0 pqboot provision --keys "$keys" --image image device
    pqboot policy show strict >mine
    iconv -t UTF-16 mine >wide
    printf '[slots]\r\nsize = 1M\r\n' >layout
    printf 'battery\n50\n' >short.csv
    to_der "$keys/root.pem" >key
    echo secret >passphrase
    local file before
    for file in mine wide layout short.csv key passphrase device/{device.json,fuses.img}; do
        before=$(cksum <"$file")
        expect_error 2 "never overwritten" pqboot bundle --keys "$keys" --passphrase-file passphrase "$file"
        expect_error 2 "never overwritten" sign -v 1 --passphrase-file passphrase "$hello" "$file"
        [ "$(cksum <"$file")" = "$before" ]
    done
    expect 0 sign -v 1 "$hello" device/image.hex
    expect 0 sign -v 2 "$hello" device/image.hex
}

test_a_bare_key_is_not_overwritten_whatever_its_name() {
    head -c 32 /dev/urandom >raw
    head -c 2560 /dev/zero >expanded
    od -An -v -tx1 raw | tr -d ' \n' >hex
    base64 raw >encoded
    local file before
    for file in raw expanded hex encoded; do
        before=$(cksum <"$file")
        expect_error 2 "never overwritten" sign -v 1 "$hello" "$file"
        expect_error 2 "never overwritten" pqboot bundle --keys "$keys" "$file"
        [ "$(cksum <"$file")" = "$before" ]
    done
}

test_a_file_that_an_option_reads_is_not_overwritten() {
    expect 0 pqboot bundle --keys "$keys" bundle
    cp bundle before
    expect_error 2 "--bundle reads it" sign -v 1 --bundle bundle "$hello" ./bundle
    cmp bundle before
    expect 0 pqboot bundle --keys "$keys" --from bundle bundle
}

test_a_link_does_not_hide_what_an_output_would_replace() {
    expect 0 sign -v 1 "$hello" image
    expect 0 pqboot provision --keys "$keys" --image image device
    printf '\1%.0s' {1..32} >raw.key
    local file
    for file in device/fuses.img raw.key; do
        ln -sf "$file" link
        expect_error 2 "never overwritten" sign -v 1 "$hello" link
    done
    ln -sf image link
    expect 0 sign -v 2 "$hello" link
}

test_endless_input_is_refused_at_its_limit() {
    local signer
    for signer in yes 'yes | cat' 'trap "" PIPE; while :; do echo 0123456789; done 2>/dev/null'; do
        expect_error 2 "the signer: it printed more than the limit" sign -v 1 --signer "$signer" "$hello" image
    done
    mkdir device
    truncate -s 2M device/device.json
    expect_error 2 "device.json: larger than the limit of 1048576 bytes" pqboot run device
}

test_a_killed_provision_leaves_no_secret_behind() {
    expect 0 sign -v 1 "$hello" image
    expect 0 pqboot bundle --keys "$keys" bundle
    mkdir made
    local command=("$PQBOOT" provision --keys "$keys" --bundle bundle --image image made/device)
    # Whoever tidies up holds the pipe open until it has.
    {
        "${command[@]}" &
        until compgen -G 'made/.??*/flash.img' || [ -e made/device ] || ! kill -0 $!; do :; done
        kill -KILL $! || true
    } 2>&1 | cat >log
    [ -e made/device ] || [ -z "$(ls -A made)" ] || fail "it left $(find made)"
    [ -e made/device ] || expect 0 "${command[@]}"
    [ "$(ls -A made)" = device ]
}

run_tests
