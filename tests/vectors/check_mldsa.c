#include "tests/vectors/check_mldsa.h"

#include <string.h>

bool mldsa_append(void *context, const void *data, uint32_t size) {
    vector_bytes *written = context;
    memcpy(written->data + written->size, data, size);
    written->size += size;
    return true;
}

/* Empty if the key is refused. */
static vector_bytes prepare(pqb_mldsa_set set, pqb_source key) {
    vector_bytes prepared = {vector_allocate(pqb_mldsa_prepared_size(set)), 0};
    const pqb_sink sink = {mldsa_append, &prepared};
    if (!pqb_mldsa_prepare(set, &key, &sink, vector_allocate(sizeof(pqb_mldsa_work)))) {
        prepared.size = 0;
    }
    return prepared;
}

bool mldsa_verifies(pqb_mldsa_set set, bool is_prepared, pqb_source key, vector_bytes context,
                    vector_bytes message) {
    const uint32_t size = pqb_mldsa_signature_size(set);
    pqb_mldsa_work *work = vector_allocate(sizeof *work);
    memset(work, 0xA5, sizeof *work);
    memcpy(pqb_mldsa_signature_buffer(set, work), vector_sized_field("sig", size), size);
    return (is_prepared ? pqb_mldsa_verify
                        : pqb_mldsa_verify_streamed)(set, &key, context.data, context.size,
                                                     message.data, message.size, work) == PQB_VALID;
}

static bool verifies(pqb_mldsa_set set, bool is_prepared, pqb_source key) {
    return mldsa_verifies(set, is_prepared, key, vector_field("ctx"), vector_field("msg"));
}

static void check_signature(int parameter) {
    const pqb_mldsa_set set = (pqb_mldsa_set)parameter;
    const vector_bytes key = vector_shifted(vector_field("pk"), 1);
    const pqb_source mapped = pqb_source_memory(key.data, key.size);
    vector_outcome("streamed, mapped", verifies(set, false, mapped));
    vector_outcome("streamed, unmapped", verifies(set, false, vector_unmapped(key)));

    const vector_bytes table = prepare(set, mapped);
    vector_outcome("prepared, mapped",
                   verifies(set, true, pqb_source_memory(table.data, table.size)));
    vector_outcome("prepared, unmapped",
                   verifies(set, true, vector_unmapped(prepare(set, vector_unmapped(key)))));
}

VECTOR_KIND(ml_dsa_44, "ml-dsa-44", check_signature, PQB_MLDSA_44)
VECTOR_KIND(ml_dsa_65, "ml-dsa-65", check_signature, PQB_MLDSA_65)
VECTOR_KIND(ml_dsa_87, "ml-dsa-87", check_signature, PQB_MLDSA_87)
