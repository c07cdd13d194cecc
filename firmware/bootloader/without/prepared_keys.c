/* No key is ever prepared, so every check is streamed. */
#include "lib/crypto/edwards25519_comb.h"
#include "lib/crypto/mldsa_key.h"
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

bool pqb_comb_multiply(pqb_point *out, const pqb_source *tables, const pqb_scalar scalars[2]) {
    (void)out, (void)tables, (void)scalars;
    return false;
}

/* NOLINTBEGIN(readability-non-const-parameter): pqb_mldsa_key_form sets the type */
static bool read_no_tr(const pqb_mldsa_params *params, const pqb_source *key,
                       uint8_t tr[PQB_MLDSA_TR_SIZE], pqb_mldsa_memory *memory) {
    (void)params, (void)key, (void)tr, (void)memory;
    return false;
}
/* NOLINTEND(readability-non-const-parameter) */

static bool multiply_no_row(const pqb_mldsa_params *params, const pqb_source *key, uint32_t row,
                            pqb_mldsa_memory *memory) {
    (void)params, (void)key, (void)row, (void)memory;
    return false;
}

const pqb_mldsa_key_form pqb_mldsa_prepared_form = {read_no_tr, multiply_no_row};

uint32_t pqb_mldsa_prepared_size(pqb_mldsa_set set) {
    (void)set;
    return 0;
}
