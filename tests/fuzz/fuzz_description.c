/* Boards' descriptions. An input changes values of a shipped one, and then edits its text. */
#include <string.h>

#include "host/image/board/rows.h"
#include "host/provision/json_file.h"
#include "host/provision/stored_board.h"
#include "lib/format/harness.h"
#include "lib/format/layout.h"
#include "tests/fuzz/support/fuzz.h"
#include "tests/support/boards.h"

static const char *const names[] = {"qemu-virt", "qemu-sifive-u", "esp32c3"};
static char *texts[COUNT_OF(names)];

void fuzz_start(void) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        texts[i] = board_text(board_named(names[i]));
    }
}

/* Moves a number by a multiple of a power of two, so that it often stays aligned. */
static void change_number(span *input, buffer *text) {
    const char *start = (const char *)text->data;
    const char *at = strstr(start + take_number(input, 2) % text->size, "0x");
    if (at == NULL) {
        return;
    }
    char *end = NULL;
    const uint32_t step = (uint32_t)(int8_t)take_byte(input);
    const uint32_t value = (uint32_t)strtoul(at, &end, 16) + (step << take_byte(input) % 32);
    AUTO_TEXT changed = text_format("%.*s0x%x%s", (int)(at - start), start, value, end);
    text->size = 0;
    buffer_printf(text, "%s", changed);
}

static void check_inside(uint64_t address, uint64_t size, uint64_t start, uint64_t room) {
    assert_true(address >= start && address + size <= start + room);
}

/* The command indexes a device's files with these, and gives QEMU the words. */
static void check_emulated(const board *target) {
    const board_ram *ram = &target->ram;
    check_inside(ram->application, 0, ram->start, ram->size);
    check_inside(ram->shared, PQB_SHARED_SIZE, ram->start, ram->size);
    check_inside(ram->hidden, sizeof(harness_hidden), ram->start, ram->size);
    if (target->qemu.ending != 0) {
        check_inside(target->qemu.ending, 1, ram->start, ram->size);
    }
    assert_true(target->qemu.fuses_size >= HARNESS_FUSES_SIZE);
    assert_null(strpbrk(target->qemu.machine, ",=/. "));
    assert_null(strpbrk(target->qemu.cpu, ",=/. "));
}

static void check_flash(const board *target) {
    const uint32_t end = layout_end(target);
    assert_true(pqb_layout_valid(&target->layout) && end <= target->flash_size);
    if (board_boots_from_flash(target)) {
        check_inside(target->boot_address, target->boot_size, target->flash_address, end);
    }
    if (board_has_fuses_in_flash(target)) {
        check_inside(target->fuses_address, sizeof(pqb_identity), target->flash_address, end);
    }
}

/* A device that carries the board gets the same one back. */
static void check_stored(board *target) {
    AUTO_JSON stored = json_object();
    board restored;
    board_store(stored, target);
    assert_true(board_restore("stored", stored, NULL, &restored));
    memset(target->risks, 0, sizeof target->risks);
    assert_memory_equal(&restored, target, sizeof restored);
}

void fuzz_one(span *input) {
    AUTO_BUFFER text = {0};
    board target;
    buffer_printf(&text, "%s", texts[take_byte(input) % COUNT_OF(texts)]);
    for (unsigned count = take_byte(input) % 4; count > 0; count--) {
        change_number(input, &text);
    }
    take_edits(input, &text, (size_t[]){0}, 1);
    buffer_append(&text, "", 1);
    if (!explained(board_parse("input", (const char *)text.data, &target), "input")) {
        return;
    }
    assert_in_range(board_pmp_entries(&target, target.handoff), 1, target.pmp_entries);
    check_flash(&target);
    if (target.kind == BOARD_QEMU) {
        check_emulated(&target);
    }
    check_stored(&target);
}
