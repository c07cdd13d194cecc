/* No key is ever prepared, so every check is streamed. */
#include "lib/store/tables.h"

pqb_err pqb_tables_ensure(pqb_store *store) {
    pqb_store_forget_tables(store);
    return PQB_OK;
}

pqb_err pqb_tables_get(const pqb_keys *keys, pqb_table table, pqb_source *out) {
    (void)keys, (void)table, (void)out;
    return PQB_ERR_BUNDLE_TABLES;
}

/* No boot reaches the checks with a prepared key. One that a glitch led there would be refused. */

pqb_verdict pqb_tables_verify_ed25519(const pqb_source *table,
                                      const uint8_t signature[PQB_ED25519_SIGNATURE_SIZE],
                                      const void *message, size_t message_size) {
    (void)table, (void)signature, (void)message, (void)message_size;
    return PQB_INVALID;
}

pqb_verdict pqb_tables_verify_mldsa(pqb_mldsa_set set, const pqb_source *table, const void *context,
                                    size_t context_size, const void *message, size_t message_size,
                                    pqb_mldsa_work *work) {
    (void)set, (void)table, (void)context, (void)context_size, (void)message, (void)message_size,
        (void)work;
    return PQB_INVALID;
}

uint32_t pqb_mldsa_prepared_size(pqb_mldsa_set set) {
    (void)set;
    return 0;
}
