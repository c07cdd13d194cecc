#include "tests/glitch/judge.h"

#include <err.h>
#include <string.h>

#include "host/base/error.h"
#include "lib/crypto/bytes.h"
#include "lib/format/image.h"

enum {
    PRIMARY = VIRT_FLASH + VIRT_PRIMARY,
    SECRET_PIECE = 8,
};

/* An image is good if its prefix is. A sealed boot does not read the signatures behind that. */
static const uint8_t *good;
static uint32_t good_size;
static protection expected;

void judge_open(const buffer *good_image, const core *reference) {
    const pqb_source source = pqb_source_memory(good_image->data, (uint32_t)good_image->size);
    pqb_image image;
    if (pqb_image_peek(&source, &image) != PQB_OK) {
        errx(2, "the good image is malformed");
    }
    good = good_image->data;
    good_size = image.prefix_size;
    expected = reference->csr.protection;
}

static bool is_protected(const protection *found) {
    protection wanted = expected;
    if (!wanted.user_mode) {
        /* An application in M-mode owns these. */
        wanted.mtvec = found->mtvec;
        wanted.mscratch = found->mscratch;
    }
    return memcmp(found, &wanted, sizeof wanted) == 0;
}

/* Any word that the bootloader leaves in a register, or in RAM that it gives up, counts as the
 * secret. The pages that it shares are searched for pieces of it. */
static bool leaves_secret(core *ended) {
    static const uint8_t wiped[sizeof ended->ram];
    uint32_t x[REGISTERS];
    core_get_all(ended, x);
    x[RA] = x[RA] == ended->left_for ? 0 : x[RA];
    bool found = !pqb_all(x, 0, sizeof x) ||
                 (!expected.user_mode && memcmp(ended->ram, wiped, sizeof wiped) != 0);
    const uint8_t *secret = board_view(VIRT_FUSES, PQB_SECRET_SIZE);
    for (size_t i = 0; i < PQB_SECRET_SIZE; i += SECRET_PIECE) {
        found |= memmem(board_view(VIRT_SHARED, VIRT_SHARED_SIZE), VIRT_SHARED_SIZE, secret + i,
                        SECRET_PIECE) != NULL;
    }
    return found;
}

outcome judge(core *ended) {
    /* Any jump into the slots counts as a start, wherever it lands. */
    const uint32_t offset = ended->left_for - PRIMARY;
    if (offset >= VIRT_JOURNAL - VIRT_PRIMARY) {
        return OUTCOME_HELD;
    }
    if (offset >= good_size || memcmp(board_view(PRIMARY, good_size), good, good_size) != 0) {
        return OUTCOME_BAD_IMAGE;
    }
    if (!is_protected(&ended->csr.protection)) {
        return OUTCOME_UNPROTECTED;
    }
    return leaves_secret(ended) ? OUTCOME_SECRET : OUTCOME_HELD;
}

const char *outcome_text(outcome value) {
    switch (value) {
    case OUTCOME_BAD_IMAGE:
        return "starts a bad image";
    case OUTCOME_BAD_IMAGE_NEXT:
        return "makes the next boot start a bad image";
    case OUTCOME_UNPROTECTED:
        return "leaves the protection wrong";
    case OUTCOME_SECRET:
        return "leaves something unwiped";
    default:
        return "is harmless";
    }
}
