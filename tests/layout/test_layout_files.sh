#!/usr/bin/env bash
# What `pqboot layout` makes of a file, and what it refuses.
# shellcheck source=tests/support/check.sh
. "$PQBOOT_SOURCE/tests/support/check.sh"

example=$PQBOOT_SOURCE/integrations/cmake/example/layout.ini

# plans LINE...: the file of these lines is accepted.
plans() {
    printf '%s\n' "$@" >flash.ini
    expect 0 pqboot layout flash.ini --json
}

# lies NAME OFFSET SIZE
lies() {
    expect_json ".regions[] | select(.name == \"$1\") | .offset == $(($2)) and .size == $(($3))"
}

# refuses TEXT LINE...
refuses() {
    printf '%s\n' "${@:2}" >flash.ini
    expect_error 2 "flash.ini:$1" pqboot layout flash.ini
}

test_without_a_file_it_prints_the_boards_own() {
    expect 0 pqboot layout --board qemu-virt
    grep -q '0x00100000  0x20100000  0x20280000 *1536  primary slot' out
    expect 0 pqboot layout --json
    expect_json '.link_address == 537920000 and .pmp_entries == {locked: 7, monitor: 7}'
    mv out own
    plans '[layout]' 'format = 1'
    cmp own out
}

test_the_example_is_placed_in_order_and_fits_each_emulated_board() {
    expect 0 pqboot layout "$example" --json
    lies 'primary slot' 0x100000 0x100000
    lies starts 0x200000 0x4000
    lies settings 0x204000 0x2000
    lies spare 0x270000 0x10000
    lies 'secondary slot' 0x280000 0x100000
    lies journal 0x380000 0x8000
    expect_json '.capacity == 786432 and .pmp_entries.locked == 7'
    expect 0 pqboot layout "$example" --board qemu-sifive-u --json
    lies journal 0x18000 0x8000
    lies starts 0x160000 0x4000
    lies 'secondary slot' 0x16E000 0x100000
}

test_partitions_can_follow_the_secondary_slot() {
    plans '[partition log]' 'address = 0x20440000' 'size = 300K'
    lies 'secondary slot' 0x2C0000 0x180000
    lies journal 0x4C0000 0x8000
    expect_json '.pmp_entries.locked == 8'
}

test_sizes_and_addresses_are_read_as_people_type_them() {
    for size in 1310720 1280K 1280kb '1280 KiB' 1.25M '1,25 MB' 0x140000 0X14_0000; do
        plans '[slots]' "size = $size"
        lies 'primary slot' 0x100000 0x140000
    done
    for address in 0x300000 0x2030_0000 3M; do
        plans '[Slots]' "Secondary = $address ; a comment"
        lies 'secondary slot' 0x300000 0x180000
    done
    expect 0 pqboot layout "$example" --json
    mv out clean
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$example" | tr '[:lower:]' '[:upper:]'; } >saved.ini
    expect 0 pqboot layout saved.ini --json
    cmp clean out
}

test_overlaps_are_refused() {
    refuses "5: partition 'b' overlaps partition 'a'" \
        '[partition a]' 'size = 8K' '[partition b]' 'size = 4K' 'address = 0x281000'
    refuses "2: partition 'a' overlaps the bootloader" '[partition a]' 'address = 0x40000' 'size = 4K'
    refuses "2: partition 'a' overlaps the running image" '[partition a]' 'address = 1M' 'size = 4K'
    refuses "2: the secondary slot with its spare overlaps the primary slot's trailer" \
        '[slots]' 'secondary = 0x280000'
    refuses '2: the secondary slot with its spare overlaps the bootloader' '[slots]' 'secondary = 0'
}

test_misalignment_is_refused() {
    refuses '2: 0x3e8 is not a multiple of the sector size' '[partition a]' 'size = 1000'
    refuses '3: 0x280200 is not a multiple' '[partition a]' 'size = 4K' 'address = 0x280200'
    refuses '2: 0x100001 is not a multiple' '[slots]' 'size = 0x100001'
    refuses '2: 0x300100 is not a multiple' '[slots]' 'secondary = 0x300100'
}

test_what_does_not_fit_is_refused() {
    refuses '2: the secondary slot with its spare does not fit' '[slots]' 'size = 16M'
    refuses '2: the running image does not fit' '[slots]' 'size = 0xFFFFF000'
    refuses "2: partition 'a' does not fit" '[partition a]' 'size = 0xFFFFF000'
    refuses '2: the journal, which comes last, does not fit' \
        '[partition a]' 'address = 0x440000' 'size = 0x1BC0000'
    refuses '2: the size must be at least 260 KiB' '[slots]' 'size = 256K'
    refuses '2: the size must be at least 4 KiB' '[partition a]' 'size = 0'
    refuses '2: the size must be at least 4 KiB' '[slots]' 'spare = 0'
}

test_what_the_pmp_cannot_protect_is_refused() {
    local cannot='the PMP cannot protect this:'
    refuses "2: $cannot the primary slot's trailer shares an erase block with the running image" \
        '[slots]' 'size = 1100K'
    refuses "2: $cannot the secondary slot with its spare shares an erase block with partition 'a'" \
        '[slots]' 'secondary = 0x2C0000' '[partition a]' 'size = 4K'
    refuses "2: $cannot the locked hand-off would need more entries" \
        '[partition a]' 'address = 0x2C0000' 'size = 4K'
    refuses '2: the secondary slot lies between partitions' '[slots]' 'secondary = 3M' \
        '[partition a]' 'size = 4K' '[partition b]' 'address = 0x480000' 'size = 4K'
}

test_mistakes_are_named() {
    refuses "2: unknown key 'sise'" '[slots]' 'sise = 1M'
    refuses "1: a layout's sections are" '[slot]' 'size = 1M'
    refuses "2: size: 'big' is not a size" '[slots]' 'size = big'
    refuses "2: size: '0x' is not a size" '[slots]' 'size = 0x'
    refuses '1: the partition has no size' '[partition a]' '[partition b]' 'size = 4K'
    refuses '1: the partition has no size' '[partition a]' 'address = 0x280000'
    refuses "1: a partition's name is 1 to 15" '[partition sixteen_letters_x]' 'size = 4K'
    refuses '3: line 2 gives this already' '[partition a]' 'address = 3M' 'offset = 3M'
    refuses '17: there can be at most 8' "$(printf '[partition p%s]\nsize = 4K\n' {1..9})"
    refuses '2: ' '[layout]' 'format = 2'
    refuses "2: unknown board 'z80'" '[layout]' 'board = z80'
    refuses ' it holds no layout' '; nothing'
}

test_the_file_can_name_its_board() {
    plans '[layout]' 'board = qemu-virt64'
    expect_json '.board == "qemu-virt64"'
    expect_error 2 'flash.ini:2: the layout is for qemu-virt64, and not for qemu-virt' \
        pqboot layout flash.ini --board qemu-virt
}

test_an_esp32s_layout_leaves_its_bootloader_and_journal_where_they_are() {
    local fixed='[.regions[] | select(.offset == 0 or .offset >= 3735552) | [.name, .offset]]'
    expect 0 pqboot layout --json --board esp32c6
    jq -c "$fixed" out >own
    grep -qF '["loader",0],["bootloader",3735552]' own || fail "not listed: $(cat out)"
    plans '[layout]' 'board = esp32c6' '[slots]' 'size = 1M' '[partition log]' 'size = 1M'
    jq -c "$fixed" out | cmp - own
    sed -i 's/^size = 1M$/size = 1200K/' flash.ini
    expect_error 2 'the secondary slot with its spare does not fit' pqboot layout flash.ini
}

test_a_slot_with_room_for_half_the_spare_below_it_gets_that() {
    plans '[slots]' 'size = 1M' 'secondary = 0x208000'
    lies spare 0x200000 0x8000
}

run_tests
