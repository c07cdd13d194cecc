/* The file in the secondary slot. It starts in the slot's first sector or, as with MCUboot's
 * swap-using-offset, in its second. Nothing that is read here is authentic. */
#ifndef PQB_LIB_UPDATE_STAGED_H
#define PQB_LIB_UPDATE_STAGED_H

#include "lib/format/image.h"
#include "lib/store/device.h"

/* Reads the structure of the file at a flash offset. */
pqb_err pqb_staged_peek(const pqb_device *device, uint32_t at, pqb_image *image);

/* Where the latest file seems to be: in the second sector if a header is there, since a file in the
 * first would have overwritten that. A short one would not, so the first sector is tried too. */
uint32_t pqb_staged_latest(const pqb_device *device);

/* Hashes what the file's SHA256 TLV should cover, whatever that TLV claims. The digest is in
 * the scratch. NULL if the file is malformed or unreadable. */
const uint8_t *pqb_staged_digest(const pqb_device *device, uint32_t at);

/* After an install, erases any header that could outlive the staging of a later file in the other
 * sector, and be taken for it. */
void pqb_staged_forget(const pqb_device *device, uint32_t backup_size);

#endif
