#include "client/pending.h"

#include "client/flash.h"
#include "lib/crypto/bytes.h"
#include "pqboot/app.h"
#include "pqboot/app_flash.h"
#include "pqboot/try.h"

/* It starts the sector of the trailer's marks, which always leave it room. */
typedef struct {
    uint8_t blob[32];
    uint8_t header[32]; /* the file's, in case another is written and the trailer left alone */
} note;

static uint32_t note_offset(void) {
    const pqb_layout *layout = pqb_app_flash_layout();
    return layout->secondary.offset + layout->secondary.size - layout->sector_size;
}

/* The blob whose file the slot holds, in ota->chunk; or NULL if there is no note for that file. */
static const uint8_t *noted_blob(pqb_ota *ota) {
    const pqb_layout *layout = pqb_app_flash_layout();
    note *found = (note *)ota->chunk;
    uint8_t header[sizeof found->header];
    return pqb_app_flash_read(note_offset(), found, sizeof *found) == PQB_OK &&
                   !pqb_all(found->blob, layout->erased, sizeof found->blob) &&
                   pqb_app_flash_read(layout->secondary.offset, header, sizeof header) == PQB_OK &&
                   pqb_equal(header, found->header, sizeof header) == PQB_VALID
               ? found->blob
               : NULL;
}

static bool is_offered(const uint8_t *blob, const pqb_offer *offer) {
    return offer->size != 0 && pqb_equal(blob, offer->blob, sizeof offer->blob) == PQB_VALID;
}

/* The note goes first, so that no request is without one. */
pqb_err pqb_pending_request(pqb_ota *ota, const pqb_offer *offer) {
    const pqb_layout *layout = pqb_app_flash_layout();
    note *made = (note *)ota->chunk;
    const uint32_t size = pqb_round_up(sizeof *made, layout->write_unit);
    pqb_fill(ota->chunk, layout->erased, size);
    pqb_copy(made->blob, offer->blob, sizeof made->blob);
    PQB_TRY(pqb_app_flash_read(layout->secondary.offset, made->header, sizeof made->header));
    PQB_TRY(pqb_app_flash_write(note_offset(), ota->chunk, size));
    return pqb_app_request_install();
}

bool pqb_pending_is(pqb_ota *ota, const pqb_offer *offer) {
    const uint8_t *blob = noted_blob(ota);
    bool is = blob != NULL && is_offered(blob, offer);
    for (uint32_t i = 0; is && i < PQB_STEADY_READS; i++) {
        is = pqb_mark_is_set(pqb_app_storage(), pqb_app_flash_layout()->secondary, PQB_MARK_MAGIC);
    }
    return is;
}

/* The file's header goes first. Then neither a fallback can start the file, nor a power cut that
 * spoils the note and spares the request. */
pqb_err pqb_pending_cancel_other(pqb_ota *ota, const pqb_offer *offer) {
    const pqb_layout *layout = pqb_app_flash_layout();
    const uint8_t *blob = noted_blob(ota);
    if (blob == NULL || is_offered(blob, offer)) {
        return PQB_OK;
    }
    pqb_fill(ota->place->staged, 0, sizeof ota->place->staged);
    PQB_TRY(pqb_app_flash_erase(layout->secondary.offset, layout->sector_size));
    return pqb_app_flash_erase(note_offset(), layout->sector_size);
}
