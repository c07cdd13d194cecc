/* The move goes in chunks of the spare size, with two steps for each:
 *
 *   even: the primary's chunk n goes to the backup's chunk n, which is the secondary's n - 1
 *   odd:  the incoming chunk n goes to the primary's chunk n
 *
 * Each step overwrites only what the step before it copied, and is journalled before the next
 * begins. So a step can be repeated any number of times, and no sector is erased twice. An image
 * that was staged from the second sector only lies further from the backup. */
#include "lib/update/move.h"

#include "lib/crypto/bytes.h"
#include "pqboot/try.h"

enum {
    PIECE_SIZE = PQB_MAX_WRITE_UNIT /* no sector is smaller */
};

/* Worn or unreadable cells would stop every later boot at the same step, so a copy that fails twice
 * is passed over. The image that it spoils then fails its check, and the other one runs. */
static bool copy_chunk(pqb_boot *boot, uint32_t to, const pqb_source *source) {
    pqb_err result = PQB_ERR_FLASH_WRITE;
    for (unsigned tries = 0; tries < 2 && result != PQB_OK; tries++) {
        boot->meter.flash_read += source->size;
        result = pqb_storage_copy(&boot->storage, to, source);
    }
    if (result != PQB_OK) {
        pqb_note_failure(boot, result);
    }
    return result == PQB_OK;
}

static pqb_err run_steps(pqb_boot *boot) {
    pqb_move *move = &boot->state.move;
    const uint32_t chunk = boot->layout->spare_size;
    const uint32_t primary = boot->layout->primary.offset;
    const uint32_t keep = boot->state.phase == PQB_PHASE_INSTALLING ? move->keep : 0;
    for (;; move->step++) {
        const uint32_t start = move->step / 2 * chunk;
        if (start >= move->take && start >= keep) {
            return pqb_commit(boot);
        }
        const bool incoming = move->step % 2 != 0;
        const uint32_t size = incoming ? move->take : keep;
        if (start < size) {
            const uint32_t from = incoming ? move->from : primary;
            const uint32_t to = incoming ? primary : pqb_backup_offset(boot->layout);
            const pqb_source source =
                pqb_storage_source(&boot->storage, from + start, pqb_min(size - start, chunk));
            PQB_TRY(pqb_commit(boot));
            if (!copy_chunk(boot, to + start, &source) && incoming) {
                boot->state.image.size = 0; /* only admission reads every byte */
            }
        }
    }
}

void pqb_move_clear_rest(pqb_boot *boot, uint32_t size, uint32_t old_size) {
    const pqb_layout *layout = boot->layout;
    const uint32_t end = old_size != 0 ? old_size : pqb_layout_capacity(layout);
    uint8_t *piece = boot->room->block;
    if (boot->port->load != NULL) {
        pqb_fill(boot->port->load, 0, end);
    }
    for (uint32_t at = pqb_round_up(size, layout->sector_size); at < end; at += PIECE_SIZE) {
        const uint32_t offset = layout->primary.offset + at;
        if ((pqb_storage_read(&boot->storage, offset, piece, PIECE_SIZE) != PQB_OK ||
             !pqb_all(piece, layout->erased, PIECE_SIZE)) &&
            pqb_storage_erase(&boot->storage, offset & -layout->sector_size, 1) != PQB_OK) {
            pqb_note_failure(boot, PQB_ERR_FLASH_WRITE);
        }
    }
}

pqb_err pqb_move_finish(pqb_boot *boot) {
    const pqb_move *move = &boot->state.move;
    const pqb_work before = pqb_charge_to(boot, PQB_WORK_MOVE);
    const pqb_err result = run_steps(boot);
    if (result == PQB_OK && move->take != 0) {
        boot->moved = true;
        pqb_move_clear_rest(boot, move->take, move->keep);
    }
    pqb_charge_to(boot, before);
    return result;
}
