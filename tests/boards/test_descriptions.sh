#!/usr/bin/env bash
# What the command and the firmware's build make of a board's description, and what is refused.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

virt=$PQBOOT_SOURCE/ports/qemu-virt/board.ini
from=$virt

# refuses TEXT EDIT: after this edit by sed, the error has the text, and the edited line's number.
refuses() {
    sed "$2" "$from" >board.ini
    local line
    line=$(diff "$from" board.ini | sed -n '1s/^[0-9,]*[ac]\([0-9]*\).*/\1/p') || true
    expect_error 2 "board.ini:$line: $1" pqboot layout --board ./board.ini
}

# lacks TEXT EDIT: the same for an error that names another line, or none.
lacks() {
    sed "$2" "$from" >board.ini
    expect_error 2 "$1" pqboot layout --board ./board.ini
}

# header FILE: what the firmware is built with.
header() {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.22)' \
        "include(\"$PQBOOT_SOURCE/integrations/cmake/board_header.cmake\")" \
        "pqb_board_header(\"$1\" \"$PWD/board.h\")" >generate.cmake
    cmake -P generate.cmake
    cat board.h
}

test_a_board_is_a_name_a_folder_or_a_file() {
    mkdir port
    cp "$virt" port/
    pqboot layout --json >expected
    for given in QEMU-Virt port port/ port/board.ini; do
        pqboot layout --json --board $given | cmp - expected
    done
    expect_error 2 "the boards are: esp32c3, esp32c6, qemu-" pqboot layout --board nonesuch
    expect_error 2 "no/port: cannot read" pqboot layout --board no/port
    rm port/board.ini
    expect_error 2 "port/board.ini: cannot read" pqboot layout --board port
}

test_a_file_as_people_save_it_gives_the_same_board_and_firmware() {
    {
        printf '\357\273\277; a [draft]; do not "ship"\n'
        sed -e 's/^\([a-z_]*\) = /  \U\1\t=/' -e 's/^\[ram\]/[ RAM ] ; [see] the manual/' \
            -e 's/=256K/="256 KiB"/' -e 's/=32K$/=32768 # bytes; all of them/' \
            -e 's/SLOT_SIZE/Slot size/' -e 's/app_ram, 0x8000/App-RAM ,0X8000_/' "$virt"
    } | sed 's/$/\r/' >saved.ini
    sed 's/ = /\xC2\xA0= /' "$virt" | tr '\n' '\r' >pasted.ini
    header "$virt" >expected.h
    for file in saved pasted; do
        cmp <(pqboot layout --json --board ./$file.ini) <(pqboot layout --json)
        header "$PWD/$file.ini" | diff expected.h -
    done
}

test_the_manuals_example_is_a_board() {
    # shellcheck disable=SC2016
    sed -n '/^```ini/,/^```$/{/^```$/q;/^```/d;p}' "$PQBOOT_SOURCE/docs/reference/board-description.md" >board.ini
    expect 0 pqboot layout --json --board ./board.ini
    expect_json '.link_address == 537199104 and .pmp_entries.locked > 0'
}

test_keys_are_known_given_once_and_in_range() {
    refuses "unknown key 'sectorsize'; [flash] takes address, size" 's/^sector_size/sectorsize/'
    refuses "a description's sections are" 's/^\[pmp\]/[mpu]/'
    refuses "format 2 needs a newer pqboot" 's/^format.*/format = 2\nnovelty = 1/'
    refuses "'xlen' is already given" '/^xlen/p'
    refuses "xlen: it must be 32 or 64" 's/^xlen.*/xlen = 48/'
    refuses "entries: it must be from 1 to 16" 's/^entries.*/entries = 17/'
    refuses "handoff: 'open' is not locked or monitor" 's/^handoff.*/handoff = open/'
    refuses "name: '../x' is not a name" 's|^name.*|name = ../x|'
    refuses "size: 'big' is not a size" 's/^size = 32M/size = big/'
    lacks "[layout] has no 'journal'" '/^journal = /d'
    lacks "it has no [ram]" '/^\[ram\]/,/^$/d'
    lacks "it has no [areas]" '/^\[areas\]/,/^$/d'
    lacks "it has no [board]" 'd'
}

test_regions_lie_apart_in_the_flash() {
    refuses "tables: 'prepared keys' overlaps 'bundle 1'" 's/^tables = .*/tables = 0x4B000/'
    refuses "bundles: 'bundle 0' overlaps 'bootloader'" 's/^bundles.*/bundles = 0x1000/'
    refuses "journal: 'journal' does not fit" 's/^journal = .*/journal = 0xFFFFF000/'
    refuses "primary: 'primary slot' is not whole sectors" 's/^primary.*/primary = 0x100004/'
    refuses "journal_size: the journal needs three" 's/^journal_size.*/journal_size = 8K/'
    refuses "trailer_size: it must be whole sectors" 's/^trailer_size.*/trailer_size = 2M/'
    refuses "sector_size: it must be a power of two" 's/^sector_size.*/sector_size = 3K/'
}

test_areas_are_in_order_and_fit_the_pmp() {
    refuses "ram: an area is KIND, START, END" 's/^ram = .*/ram = app_ram, 0x80008000/'
    refuses "ram: 'sram' is not hidden, bootloader" 's/^ram = app_ram/ram = sram/'
    refuses "image: 'slot' is not primary, trailer" '/^image/s/+ trailer/+ slot/'
    refuses "ram: it starts at 0x8000, and the area before" '/^ram = /s/0x80008000/0x8000/'
    refuses "ram: 0x80008002 to 0x8003f000 is not a range" '/^ram = /s/0x80008000/0x80008002/'
    refuses "ram: build 1 is later than the board's revision" '/^ram = /s/$/, since 1/'
    refuses "entries: the areas need more" 's/^entries.*/entries = 4/'
    from=$PQBOOT_SOURCE/ports/esp32c6/board.ini
    refuses "there can be at most 16 areas" '/^lp_ram_alias/a more = hidden, 0x7F000000, 0x7F000004'
}

test_a_secret_that_the_application_could_read_is_refused() {
    refuses "address: no hidden area covers the secret" 's/^address = 0x22000000/address = 0x300F7FF0/'
    lacks "no hidden area covers the secret" 's/^secrets = hidden/secrets = bootloader/'
}

test_a_layout_file_keeps_off_what_the_board_has_fixed() {
    sed -e 's/^name.*/name = acme/' -e 's/^tables = .*/tables = 0x480000/' "$virt" >board.ini
    printf '%s\n' '[layout]' 'board = acme' '[slots]' 'size = 1M' >small.ini
    expect 0 pqboot layout --json --board ./board.ini small.ini
    expect_json '.board == "acme" and .slot_size == 1048576'
    expect_error 2 "small.ini:2: unknown board 'acme'" pqboot layout small.ini
    sed 's/1M/2M/' small.ini >large.ini
    expect_error 2 "large.ini: 'prepared keys' overlaps 'secondary slot'" \
        pqboot layout --board ./board.ini large.ini
}

run_tests
