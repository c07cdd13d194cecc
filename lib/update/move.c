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
#include "lib/store/edit.h"
#include "pqboot/try.h"

enum {
    PIECE_SIZE = PQB_MAX_WRITE_UNIT /* no sector is smaller */
};

/* Worn or unreadable cells would stop every later boot at the same step, so a copy that fails twice
 * is passed over. The image that it spoils then fails its check, and the other one runs. */
static bool copy_chunk(pqb_store *store, uint32_t to, const pqb_source *source) {
    pqb_device *device = store->device;
    pqb_err result = PQB_ERR_FLASH_WRITE;
    for (unsigned tries = 0; tries < 2 && result != PQB_OK; tries++) {
        device->meter.flash_read += source->size;
        result = pqb_storage_copy(&device->storage, to, source);
    }
    if (result != PQB_OK) {
        pqb_store_note_failure(store, result);
    }
    return result == PQB_OK;
}

static pqb_err run_steps(pqb_store *store) {
    const pqb_device *device = store->device;
    pqb_state *state = pqb_store_edit(store);
    pqb_move *move = &state->move;
    const uint32_t chunk = device->layout->spare_size;
    const uint32_t primary = device->layout->primary.offset;
    const uint32_t keep = state->phase == PQB_PHASE_INSTALLING ? move->keep : 0;
    for (;; move->step++) {
        const uint32_t start = move->step / 2 * chunk;
        if (start >= move->take && start >= keep) {
            return pqb_store_commit(store);
        }
        const bool incoming = move->step % 2 != 0;
        const uint32_t size = incoming ? move->take : keep;
        if (start < size) {
            const uint32_t from = incoming ? move->from : primary;
            const uint32_t to = incoming ? primary : pqb_backup_offset(device->layout);
            const pqb_source source =
                pqb_storage_source(&device->storage, from + start, pqb_min(size - start, chunk));
            PQB_TRY(pqb_store_commit(store));
            if (!copy_chunk(store, to + start, &source) && incoming) {
                state->image.size = 0; /* only admission reads every byte */
            }
        }
    }
}

void pqb_move_clear_rest(pqb_store *store, uint32_t size, uint32_t old_size) {
    const pqb_device *device = store->device;
    const pqb_layout *layout = device->layout;
    const uint32_t end = old_size != 0 ? old_size : pqb_layout_capacity(layout);
    uint8_t *piece = device->scratch->block;
    if (device->port->load != NULL) {
        pqb_fill(device->port->load, 0, end);
    }
    for (uint32_t at = pqb_round_up(size, layout->sector_size); at < end; at += PIECE_SIZE) {
        const uint32_t offset = layout->primary.offset + at;
        if ((pqb_storage_read(&device->storage, offset, piece, PIECE_SIZE) != PQB_OK ||
             !pqb_all(piece, layout->erased, PIECE_SIZE)) &&
            pqb_storage_erase(&device->storage, offset & -layout->sector_size, 1) != PQB_OK) {
            pqb_store_note_failure(store, PQB_ERR_FLASH_WRITE);
        }
    }
}

pqb_err pqb_move_finish(pqb_updater *updater) {
    const pqb_move *move = &pqb_store_state(updater->store)->move;
    const pqb_work before = pqb_charge_to(updater->device, PQB_WORK_MOVE);
    const pqb_err result = run_steps(updater->store);
    if (result == PQB_OK && move->take != 0) {
        updater->moved = true;
        pqb_move_clear_rest(updater->store, move->take, move->keep);
    }
    pqb_charge_to(updater->device, before);
    return result;
}
