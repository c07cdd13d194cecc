#include "host/image/prepare/wake_program.h"

#include <inttypes.h>

#include "lib/format/wake_program.h"

/* Where the board runs one. A description with no [ram] does not say, and gives address 0. */
static pqb_wake_header place_on(const board *target) {
    pqb_wake_header place = {.capacity = PQB_WAKE_MAX_SIZE, .xlen = target->xlen};
    if (target->kind == BOARD_ESPRESSIF) {
        const board_espressif *chip = &target->esp;
        place.address = chip->settings - chip->stage_size - chip->ram + chip->ram_code;
    } else if (target->ram.size != 0) {
        place.address = target->ram.application;
        place.capacity = pqb_min(place.capacity, (target->ram.shared - place.address) / 2);
    }
    return place;
}

bool wake_program_check(const char *name, span program, const board *target) {
    const pqb_wake_header place = place_on(target);
    pqb_wake_header header;
    if (program.size <= PQB_WAKE_HEADER_SIZE || !pqb_wake_header_read(program.data, &header)) {
        return FAIL(ERROR_INPUT,
                    "%s: it is not a wake program: it must be linked as one, with the board's "
                    "wake.ld",
                    name);
    }
    if (header.xlen != place.xlen) {
        return FAIL(ERROR_INPUT,
                    "%s: the wake program is for a %" PRIu32 "-bit core, but %s has a %" PRIu32
                    "-bit one; see --board",
                    name, header.xlen, target->name, place.xlen);
    }
    if (place.address != 0 && header.address != place.address) {
        return FAIL(ERROR_INPUT,
                    "%s: the wake program is linked for 0x%08" PRIx32
                    ", but %s runs one at 0x%08" PRIx32 "; see --board",
                    name, header.address, target->name, place.address);
    }
    const uint32_t most = pqb_min(header.capacity, place.capacity);
    return program.size <= most ||
           FAIL(ERROR_INPUT, "%s: the wake program has %zu bytes, and only %" PRIu32 " fit", name,
                program.size, most);
}

bool wake_file_check(const char *name, const firmware *file, const board *target) {
    const uint64_t start = file->address + PQB_WAKE_HEADER_SIZE;
    const uint64_t entry = file->program.entry;
    /* A tool that converts a binary names its first byte. */
    return wake_program_check(name, span_of(&file->bytes), target) &&
           (entry == 0 || entry == file->address || entry == start ||
            FAIL(ERROR_INPUT,
                 "%s: its entry point is at 0x%08" PRIx64
                 ", but a wake program starts after its header, at 0x%08" PRIx64,
                 name, entry, start));
}
