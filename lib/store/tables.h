/* Prepared keys: the bundle's keys, expanded into flash. They are a cache, valid only while the
 * journal says so, and admission never relies on them. */
#ifndef PQB_LIB_STORE_TABLES_H
#define PQB_LIB_STORE_TABLES_H

#include "lib/crypto/mldsa_sign.h"
#include "lib/store/store.h"

/* Values of the state's `tables`. */
enum {
    /* Raise this when the layout of any prepared key changes; devices then rebuild theirs. */
    PQB_TABLES_VERSION = 1,
    /* They could not be written. Only a new bundle or a failed check leads to another try. */
    PQB_TABLES_UNWRITABLE = 0xFF,
};

/* The end of the same region holds the signing cache, after its era: see lib/attest/cache.h. */
enum {
    PQB_CACHE_ERA_SIZE = 4,
    PQB_CACHE_STORED_SIZE = PQB_CACHE_ERA_SIZE + PQB_MLDSA44_CACHE_SIZE,
};

typedef enum {
    PQB_TABLE_ED25519,
    PQB_TABLE_HYBRID,
    PQB_TABLE_PQC,
    PQB_TABLE_COUNT,
} pqb_table;

static inline bool pqb_tables_ready(const pqb_state *state) {
    return state->tables == PQB_TABLES_VERSION;
}

/* On an exposed flash, `out` is valid until the key RAM is next used. */
pqb_err pqb_tables_get(const pqb_keys *keys, pqb_table table, pqb_source *out);

/* pqb_ed25519_verify and pqb_mldsa_verify. A build with no tables then links neither. */
pqb_verdict pqb_tables_verify_ed25519(const pqb_source *table,
                                      const uint8_t signature[PQB_ED25519_SIGNATURE_SIZE],
                                      const void *message, size_t message_size);
pqb_verdict pqb_tables_verify_mldsa(pqb_mldsa_set set, const pqb_source *table, const void *context,
                                    size_t context_size, const void *message, size_t message_size,
                                    pqb_mldsa_work *work);

/* Builds the tables for store->bundle unless they are ready. The next commit records them. If they
 * do not fit or cannot be written, the keys stay streamed. */
pqb_err pqb_tables_ensure(pqb_store *store);

#endif
