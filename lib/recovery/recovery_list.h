/* SMP's list of images. It tells their versions and digests, and nothing else from the flash. */
#ifndef PQB_LIB_RECOVERY_RECOVERY_LIST_H
#define PQB_LIB_RECOVERY_RECOVERY_LIST_H

#include "lib/format/cbor_writer.h"
#include "lib/store/device.h"

/* Writes the list of the primary slot's image, if `active`, and the secondary's, if `pending`.
 * Returns whether one of them has the SHA-256 `wanted`, which may be NULL for any. */
bool pqb_recovery_list(pqb_cbor_writer *out, const pqb_device *device, bool active, bool pending,
                       const uint8_t *wanted);

#endif
