#include "host/image/prepare/fit.h"

#include <inttypes.h>
#include <string.h>

#include "lib/crypto/bytes.h"
#include "lib/format/esp_image.h"

#define IDF_DESCRIPTION_MAGIC 0xABCD5432U

enum {
    IDF_DESCRIPTION = sizeof(esp_image_header) + 8, /* at the start of the first segment */

    OPCODE_AUIPC = 0x17,
    OPCODE_JALR = 0x67,
    OPCODE_JAL = 0x6F,
    COMPRESSED_MASK = 0xE003,
    COMPRESSED_J = 0xA001,
};

static uint32_t word_at(span bytes, size_t offset) {
    uint8_t word[4] = {0};
    for (size_t i = 0; i < sizeof word && offset + i < bytes.size; i++) {
        word[i] = bytes.data[offset + i];
    }
    return pqb_load_le32(word);
}

bool fit_is_loaded_by_segments(const board *target, span payload) {
    const uint32_t first = word_at(payload, 0);
    return target->kind == BOARD_ESPRESSIF &&
           ((first & 0xFF) == ESP_IMAGE_MAGIC || first == ESP_MCUBOOT_MAGIC);
}

/* What a binary shows of itself. */
static bool check_start(const char *name, span payload, const board *target) {
    if (word_at(payload, 0) == 4 && payload.size >= 16 &&
        memcmp(payload.data + 12, "GNU", 4) == 0) {
        return FAIL(ERROR_INPUT,
                    "%s: it starts with the linker's note, where the bootloader jumps to; place "
                    ".note.gnu.build-id after the code, or link with --build-id=none",
                    name);
    }
    const bool for_esp = word_at(payload, 0) == ESP_MCUBOOT_MAGIC ||
                         ((word_at(payload, 0) & 0xFF) == ESP_IMAGE_MAGIC &&
                          word_at(payload, IDF_DESCRIPTION) == IDF_DESCRIPTION_MAGIC);
    return !for_esp || target->kind == BOARD_ESPRESSIF ||
           FAIL(ERROR_INPUT, "%s: it is an application for an ESP32, not for %s; see --board", name,
                target->name);
}

static uint32_t bits(uint32_t word, unsigned from, unsigned count, unsigned to) {
    return (word >> from & ((1U << count) - 1)) << to;
}

static int64_t with_sign(uint32_t value, unsigned width) {
    const int64_t sign = (int64_t)1 << (width - 1);
    return (value ^ sign) - sign;
}

/* How far the code's first instruction jumps, as that of a vector table does; 0 if it does not. */
static int64_t first_jump(span code) {
    const uint32_t first = word_at(code, 0);
    const uint32_t second = word_at(code, 4);
    if ((first & 0x7F) == OPCODE_JAL) {
        return with_sign(bits(first, 31, 1, 20) | bits(first, 21, 10, 1) | bits(first, 20, 1, 11) |
                             bits(first, 12, 8, 12),
                         21);
    }
    if ((first & COMPRESSED_MASK) == COMPRESSED_J) {
        return with_sign(bits(first, 12, 1, 11) | bits(first, 11, 1, 4) | bits(first, 9, 2, 8) |
                             bits(first, 8, 1, 10) | bits(first, 7, 1, 6) | bits(first, 6, 1, 7) |
                             bits(first, 3, 3, 1) | bits(first, 2, 1, 5),
                         12);
    }
    const bool is_far = (first & 0x7F) == OPCODE_AUIPC && (second & 0x7F) == OPCODE_JALR;
    return is_far ? with_sign(first & 0xFFFFF000, 32) + with_sign(second >> 20, 12) : 0;
}

static bool check_entry(const char *name, const firmware *input, span payload) {
    const uint64_t start = input->address + (size_t)(payload.data - input->bytes.data);
    const uint64_t entry = input->program.entry;
    /* A tool that converts a binary names its first byte, even if that is the header's room. */
    if (entry == 0 || entry == input->address || entry == start ||
        entry == start + (uint64_t)first_jump(payload)) {
        return true;
    }
    return FAIL(ERROR_INPUT,
                "%s: its entry point is at 0x%08" PRIx64 ", but the bootloader starts it at its "
                "first byte, 0x%08" PRIx64 "; put the entry first in the linker script",
                name, entry, start);
}

static bool holds(uint64_t start, uint64_t size, const memory_use *use) {
    return use->address >= start && use->address - start <= size &&
           use->size <= size - (use->address - start);
}

static bool esp_holds(esp_range range, const memory_use *use) {
    return holds(range.data, range.size, use) || holds(range.code, range.size, use);
}

/* Whether it lies in the board's RAM, or in flash that the application can see. */
static bool is_on_board(const board *target, const memory_use *use) {
    pqb_memory_map map;
    board_memory_map(target, target->revision, &map);
    for (const pqb_area *area = map.areas; area < map.areas + map.count; area++) {
        const bool is_ram = area->kind == PQB_AREA_APP_RAM;
        /* Under `locked`, an application may also use the RAM that the bootloader had. */
        const uint32_t start =
            is_ram && target->ram.size != 0 && area->start == target->ram.application
                ? target->ram.start
                : area->start;
        if ((is_ram || area->kind == PQB_AREA_IMAGE || area->kind == PQB_AREA_DATA) &&
            holds(start, area->end - start, use)) {
            return true;
        }
    }
    const esp_chip chip = board_esp_chip(target);
    return target->kind == BOARD_ESPRESSIF &&
           (esp_holds(chip.ram, use) || esp_holds(chip.window, use));
}

/* A program may also reserve addresses that are not memory, such as a device's registers. */
static bool check_memory(const char *name, const program_facts *program, const board *target) {
    const memory_use *reserved = NULL;
    const memory_use *stray = NULL;
    bool uses_board = false;
    for (const memory_use *use = program->uses; use < program->uses + program->use_count; use++) {
        if (is_on_board(target, use)) {
            uses_board = true;
        } else if (use->is_filled || is_on_board(target, &(memory_use){use->address, 1, false})) {
            stray = use;
        } else {
            reserved = use;
        }
    }
    stray = stray == NULL && !uses_board ? reserved : stray;
    return stray == NULL ||
           FAIL(ERROR_INPUT,
                "%s: it is linked for another chip: it uses %" PRIu64
                " bytes of RAM at 0x%08" PRIx64 ", which %s does not have; see --board",
                name, stray->size, stray->address, target->name);
}

bool fit_check(const char *name, const firmware *input, const target_slot *slot,
               const sign_request *request) {
    const board *target = slot->board;
    const unsigned width = target->xlen;
    if (input->program.width != 0 && input->program.width != width) {
        return FAIL(ERROR_INPUT,
                    "%s: it is a %u-bit program, but %s has a %u-bit core; see --board", name,
                    input->program.width, target->name, width);
    }
    /* A slot at another address is on a board that is not known here. */
    const bool is_boards = slot->extent.address == board_image_address(target);
    if (is_boards && !check_start(name, request->payload, target)) {
        return false;
    }
    if (!input->has_address || container_has_magic(span_of(&input->bytes)) ||
        fit_is_loaded_by_segments(target, request->payload)) {
        return true;
    }
    return check_entry(name, input, request->payload) &&
           (!is_boards || check_memory(name, &input->program, target));
}
