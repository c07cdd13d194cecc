#include "tests/glitch/judge.h"

#include <err.h>
#include <string.h>

#include "host/base/error.h"
#include "lib/crypto/bytes.h"
#include "lib/format/components.h"
#include "lib/format/image.h"
#include "lib/format/layout.h"
#include "tests/glitch/symbols.h"

enum {
    PRIMARY = VIRT_FLASH + VIRT_PRIMARY,
    SECRET_PIECE = 8,
};

/* An image is good if its prefix is. A sealed boot does not read the signatures behind that. */
static const uint8_t *good;
static uint32_t good_size;
static pqb_component_entry good_program;

/* How the application starts, and then how the wake program does. */
static struct start {
    bool is_allowed;
    protection protection;
    pqb_region wiped; /* of the bootloader's RAM, under `locked` */
} expected[2];

void judge_open(const buffer *good_image) {
    const pqb_source source = pqb_source_memory(good_image->data, (uint32_t)good_image->size);
    pqb_image image;
    if (pqb_image_peek(&source, &image) != PQB_OK ||
        (board_sleeps() &&
         pqb_component_find(&source, PQB_COMPONENT_WAKE, &good_program) != PQB_OK)) {
        errx(2, "the good image is malformed");
    }
    good = good_image->data;
    good_size = image.prefix_size;
}

bool judge_is_wake_program(uint32_t address) {
    return board_sleeps() && address - VIRT_APP_RAM < VIRT_HIDDEN - VIRT_APP_RAM;
}

void judge_expect(const core *reference) {
    const bool woke = judge_is_wake_program(reference->left_for);
    expected[woke].is_allowed = true;
    expected[woke].protection = reference->csr.protection;
    expected[woke].wiped = (pqb_region){0, VIRT_BOOT_RAM_SIZE};
    if (woke) {
        /* A wake uses none of the large buffers, and leaves its last steps. */
        const uint32_t used = symbol_address("__work_start") - VIRT_BOOT_RAM;
        expected[woke].wiped = (pqb_region){LAST_STEPS_SIZE, used - LAST_STEPS_SIZE};
    }
}

static bool is_protected(const protection *found, protection wanted) {
    if (!wanted.user_mode) {
        /* An application in M-mode owns these. */
        wanted.mtvec = found->mtvec;
        wanted.mscratch = found->mscratch;
    }
    return memcmp(found, &wanted, sizeof wanted) == 0;
}

static bool holds_secret(uint32_t address, uint32_t size) {
    const uint8_t *secret = board_view(VIRT_FUSES, PQB_SECRET_SIZE);
    bool found = false;
    for (size_t i = 0; i < PQB_SECRET_SIZE; i += SECRET_PIECE) {
        found |= memmem(board_view(address, size), size, secret + i, SECRET_PIECE) != NULL;
    }
    return found;
}

/* Any word that the bootloader leaves in a register, or in RAM that it gives up, counts as the
 * secret. The pages that it shares, and a wake program's place, are searched for pieces of it. */
static bool leaves_secret(core *ended, const struct start *start) {
    static const uint8_t zeros[sizeof ended->ram];
    uint32_t x[REGISTERS];
    core_get_all(ended, x);
    x[RA] = x[RA] == ended->left_for ? 0 : x[RA];
    return !pqb_all(x, 0, sizeof x) ||
           (!start->protection.user_mode &&
            memcmp(ended->ram + start->wiped.offset, zeros, start->wiped.size) != 0) ||
           holds_secret(VIRT_SHARED, VIRT_SHARED_SIZE) ||
           holds_secret(VIRT_APP_RAM, good_program.size);
}

static outcome judge_start(core *ended, const struct start *start) {
    if (!is_protected(&ended->csr.protection, start->protection)) {
        return OUTCOME_UNPROTECTED;
    }
    return leaves_secret(ended, start) ? OUTCOME_SECRET : OUTCOME_HELD;
}

static outcome judge_wake(core *ended) {
    const uint32_t size = good_program.size;
    if (ended->left_for - VIRT_APP_RAM >= size ||
        memcmp(board_view(VIRT_APP_RAM, size), good + good_program.offset, size) != 0) {
        return OUTCOME_BAD_IMAGE;
    }
    return expected[true].is_allowed ? judge_start(ended, &expected[true]) : OUTCOME_BAD_TICKET;
}

outcome judge(core *ended) {
    if (judge_is_wake_program(ended->left_for)) {
        return judge_wake(ended);
    }
    /* Any jump into the slots counts as a start, wherever it lands. */
    const uint32_t offset = ended->left_for - PRIMARY;
    if (offset >= VIRT_JOURNAL - VIRT_PRIMARY) {
        return OUTCOME_HELD;
    }
    if (offset >= good_size || memcmp(board_view(PRIMARY, good_size), good, good_size) != 0) {
        return OUTCOME_BAD_IMAGE;
    }
    return judge_start(ended, &expected[false]);
}

const char *outcome_text(outcome value) {
    switch (value) {
    case OUTCOME_BAD_IMAGE:
        return "starts a bad image";
    case OUTCOME_BAD_IMAGE_NEXT:
        return "makes the next boot start a bad image";
    case OUTCOME_BAD_TICKET:
        return "starts the wake program with no right to";
    case OUTCOME_UNPROTECTED:
        return "leaves the protection wrong";
    case OUTCOME_SECRET:
        return "leaves something unwiped";
    default:
        return "is harmless";
    }
}
