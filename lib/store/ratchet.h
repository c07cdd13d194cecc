/* The ratchet: a random value in flash that is independent of the device secret, and is replaced as
 * it is used. What was derived from an earlier value cannot be derived again (P7).
 *
 * One of two sectors holds it. A step erases the other, writes the successor there, marks that as
 * whole, and erases the first. After a power cut both may hold a record: a marked one is preferred,
 * and then the newer. */
#ifndef PQB_LIB_STORE_RATCHET_H
#define PQB_LIB_STORE_RATCHET_H

#include "lib/format/ratchet_record.h"
#include "lib/store/device.h"

/* The factory's first value. The layout has room for a ratchet. */
pqb_err pqb_ratchet_begin(const pqb_device *device, const uint8_t value[PQB_RATCHET_VALUE_SIZE]);

/* Takes one step, and gives a seed. `entropy` goes into both the seed and the successor.
 * False if there is no value, which leaves the seed as zeros, or if the old one is still in flash.
 */
bool pqb_ratchet_step(const pqb_device *device, const uint8_t entropy[PQB_ENTROPY_SIZE],
                      uint8_t seed[PQB_DERIVED_SIZE]);

#endif
