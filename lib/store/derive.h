/* Keys and authenticators from the device secret. */
#ifndef PQB_LIB_STORE_DERIVE_H
#define PQB_LIB_STORE_DERIVE_H

#include <stdint.h>

#include "lib/crypto/hmac.h"
#include "pqboot/port/port.h"

enum {
    PQB_DERIVED_SIZE = 32
};

/* Each use has its own number, which is stable. */
typedef enum {
    PQB_USE_JOURNAL = 1,
    PQB_USE_RETENTION = 2,
    PQB_USE_SEAL_KEY = 3,
    PQB_USE_SEAL = 4,
    PQB_USE_SIGNING_KEY = 5,
    PQB_USE_CACHE_KEY = 6,
    PQB_USE_CACHE_SEAL = 7,
    PQB_USE_RANDOM = 8,
    PQB_USE_RANDOM_INDEX = 9,
    PQB_USE_PENDING = 10,
    PQB_USE_TABLE_KEY = 11,
    PQB_USE_TABLE_SEAL = 12,
    PQB_USE_TICKET = 13,
    PQB_USE_RATCHET_RECORD = 20,
    PQB_USE_RATCHET_SEED = 21,
    PQB_USE_RATCHET_NEXT = 22,
} pqb_use;

/* HMAC-SHA-256(secret, "pqboot1" || use || data) */
void pqb_derive(uint8_t out[PQB_DERIVED_SIZE], const uint8_t secret[PQB_SECRET_SIZE], pqb_use use,
                const void *data, uint32_t size);

/* Starts the same, for data that comes in pieces. pqb_hmac_update and pqb_hmac_final do the rest.
 */
void pqb_derive_begin(pqb_hmac_state *hmac, const uint8_t secret[PQB_SECRET_SIZE], pqb_use use);

#endif
