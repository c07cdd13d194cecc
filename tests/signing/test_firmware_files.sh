# shellcheck shell=bash
# ELF and Intel HEX files are recognised by content, and placed by load address.
# shellcheck source=tests/signing/common.sh
. "$PQBOOT_SOURCE/tests/signing/common.sh"

# link_elf OUT TEXT [OPTIONS]: eight bytes of code at TEXT, four of data that is copied to RAM
# from 16 bytes further on, and perhaps four option bytes at the address OPTIONS.
link_elf() {
    cat >program.s <<EOF
.text
.ascii "codecode"
.data
.ascii "data"
.bss
.zero 64
${3:+.section .option_bytes, \"a\"; .ascii \"opts\"}
EOF
    echo "SECTIONS { .text $2 : { *(.text) } .data 0x80000000 : AT($2 + 16) { *(.data) }
        .bss : { *(.bss) } ${3:+.option_bytes $3 : AT($3) { *(.option_bytes) \}} }" >program.ld
    riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -nostdlib -T program.ld program.s -o "$1"
}

to_hex() {
    riscv64-unknown-elf-objcopy -O ihex "$@"
}

flat=$scratch/flat
printf 'codecode\377\377\377\377\377\377\377\377data' >"$flat"

test_formats_are_recognised_whatever_the_name() {
    link_elf elf.bin "$code"
    to_hex elf.bin hex.bin
    local format
    for format in elf hex; do
        expect 0 sign -v 1 --json "$format.bin" image
        expect_json ".input == \"$format\""
        expect_payload image "$flat"
    done
    printf ':not a record\0' >binary.hex
    expect 0 sign -v 1 binary.hex image
    expect_payload image binary.hex
    riscv64-unknown-elf-objcopy -O srec elf.bin srec.bin
    expect_error 2 "S-record" sign -v 1 srec.bin image
    expect_error 2 "it is a key" sign -v 1 "$keys/ed25519.pem" image
}

test_gaps_take_the_erased_value() {
    link_elf app.elf "$code"
    to_hex app.elf app.hex
    tr '\377' '\0' <"$flat" >zeroed
    expect 0 sign -v 1 --erased-val 0 app.hex image
    expect_payload image zeroed
}

test_a_distant_segment_is_named_and_can_be_left_out() {
    link_elf app.elf "$code" 0x1fff7800
    expect_error 2 "section .option_bytes at 0x1fff7800 (4 bytes) is outside the slot" \
        sign -v 1 app.elf image
    grep -qF "leave it out with --exclude 0x1fff7800" err
    expect 0 sign -v 1 --exclude 0x1fff7800 app.elf image
    expect_payload image "$flat"
    expect_error 2 "no segment starts at" sign -v 1 --exclude 0x1fff7801 app.elf image
    local far
    far=$(address $((slot + 1024 * 1024)))
    link_elf app.elf "$code" "$far"
    to_hex app.elf app.hex
    expect_error 2 "$far (4 bytes) is 1023 KiB away" sign -v 1 app.hex image
}

test_firmware_linked_elsewhere_is_refused() {
    link_elf app.elf 0x8000200
    expect_error 2 "not linked for the primary slot at $slot" sign -v 1 app.elf image
    expect 0 sign -v 1 --slot-address 0x8000000 app.elf image
    grep -q "warning: the slot is at 0x08000000, but qemu-virt runs its image at $slot" err
    expect_payload image "$flat"
    link_elf app.elf "$slot"
    expect_error 2 "must start at $code" sign -v 1 app.elf image
}

test_room_for_the_header_is_found_by_address() {
    head -c 512 /dev/zero | cat - "$payload" >with-room
    to_hex -I binary --change-addresses "$slot" with-room app.hex
    expect 0 sign -v 1 app.hex image
    expect_payload image "$payload"
}

test_a_damaged_elf_is_refused() {
    link_elf app.elf "$code"
    local size
    for size in 4 60 200 $(($(stat -c %s app.elf) - 1)); do
        head -c "$size" app.elf >short.elf
        expect_error 2 "truncated or damaged" sign -v 1 short.elf image
    done
    riscv64-unknown-elf-gcc -c program.s
    expect_error 2 "not linked firmware" sign -v 1 program.o image
}

test_hex_is_read_as_editors_save_it() {
    link_elf app.elf "$code"
    to_hex app.elf crlf
    tr -d '\r' <crlf >lf
    tr -d '\n' <crlf >cr
    tr 'A-F' 'a-f' <lf | sed '1s/^/\xef\xbb\xbf\n; a comment\n/; s/$/ \n/' >edited
    # A mark for UTF-8, and then a comment in Shift JIS.
    printf '\xef\xbb\xbf; \x81\x40\n' | cat - lf >foreign
    local file
    for file in lf cr edited foreign; do
        expect 0 sign -v 1 "$file" image
        expect_payload image "$flat"
    done
}

test_damaged_hex_is_refused_by_line() {
    link_elf app.elf "$code"
    to_hex app.elf app.hex
    sed '2s/636F/636E/' app.hex >bad
    expect_error 2 "line 2 of the Intel HEX file has a wrong checksum" sign -v 1 bad image
    sed '2s/636F//' app.hex >bad
    expect_error 2 "line 2 of the Intel HEX file has the wrong length" sign -v 1 bad image
    sed '1i My firmware' app.hex >bad
    expect_error 2 "line 1 of the Intel HEX file is not a record" sign -v 1 bad image
    sed '$d' app.hex >bad
    expect_error 2 "truncated" sign -v 1 bad image
    sed 2p app.hex >bad
    expect_error 2 "overlaps" sign -v 1 bad image
    cat app.hex app.hex >bad
    expect_error 2 "after the end-of-file record" sign -v 1 bad image
    sed '2s/636F/63\x00F/' app.hex >bad
    expect_error 2 "zero bytes" sign -v 1 bad image
    local order
    for order in LE BE; do
        sed '1s/^/\xef\xbb\xbf/' app.hex | iconv -f UTF-8 -t UTF-16$order >bad
        expect_error 2 "bad: it is text in UTF-16; if it is Intel HEX, save it as UTF-8" sign -v 1 bad image
    done
}

test_a_signed_image_can_be_written_and_read_as_hex() {
    seq 20000 >long
    expect 0 sign -v 1.5 long image.hex
    [ "$(head -1 image.hex)" = :020000042010CA ]
    riscv64-unknown-elf-objcopy -I ihex -O binary image.hex image.bin
    expect_payload image.bin long
    expect 0 verify image.hex
    expect 0 sign image.hex again
    expect_payload again long
}

run_tests
