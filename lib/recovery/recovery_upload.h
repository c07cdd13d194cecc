/* A file on its way to the secondary slot, and then through admission. */
#ifndef PQB_LIB_RECOVERY_RECOVERY_UPLOAD_H
#define PQB_LIB_RECOVERY_RECOVERY_UPLOAD_H

#include "lib/update/updater.h"

/* Set `updater` and `writer`, and zero the rest. Admission overwrites the scratch, where the writer
 * may lie, but this must not. */
typedef struct {
    pqb_updater *updater;
    pqb_writer *writer;
    uint32_t size;
    uint32_t received;
    pqb_err outcome; /* PQB_NO_FAILURE until it is whole (PQB_OK) or has failed */
    bool awaits_admission;
} pqb_upload;

/* Whether the secondary slot is free: the board is sound, and no install or trial is open. */
bool pqb_upload_allowed(const pqb_updater *updater);

/* Forgets any upload, and withdraws what the secondary slot holds. It must be allowed. */
pqb_err pqb_upload_erase(pqb_upload *upload);

/* Starts on a file, which may be padded up to the slot's size. It must be allowed. */
void pqb_upload_begin(pqb_upload *upload, uint32_t size);

/* Takes the next bytes, unless there is an outcome. */
void pqb_upload_add(pqb_upload *upload, const uint8_t *data, uint32_t size);

/* Brings a whole file to admission, once. That journals its install, or fails the upload. */
void pqb_upload_admit(pqb_upload *upload);

#endif
