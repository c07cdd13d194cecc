#include "lib/crypto/slhdsa_internal.h"
#include "tests/vectors/runner.h"

static const uint8_t *public_key(pqb_slhdsa_set set) {
    return vector_sized_field("pk", pqb_slhdsa_key_size(set));
}

static bool verifies(pqb_slhdsa_set set, pqb_source signature) {
    const vector_bytes context = vector_field("ctx");
    const vector_bytes message = vector_field("msg");
    return pqb_slhdsa_verify(set, public_key(set), &signature, context.data, context.size,
                             message.data, message.size) == PQB_VALID;
}

static void check_external(int set) {
    const vector_bytes signature = vector_shifted(vector_field("sig"), 1);
    vector_outcome(
        "mapped", verifies((pqb_slhdsa_set)set, pqb_source_memory(signature.data, signature.size)));
    vector_outcome("unmapped", verifies((pqb_slhdsa_set)set, vector_unmapped(signature)));
}

static void check_internal(int parameter) {
    const pqb_slhdsa_set set = (pqb_slhdsa_set)parameter;
    const pqb_source signature = vector_unmapped(vector_field("sig"));
    const vector_bytes bytes = vector_field("msg");
    const pqb_slh_message message = {{bytes.data}, {bytes.size}};
    vector_outcome("internal", pqb_slhdsa_verify_internal(set, public_key(set), &signature,
                                                          &message) == PQB_VALID);
}

VECTOR_KIND(slh_128s, "slh-dsa-sha2-128s", check_external, PQB_SLHDSA_128S)
VECTOR_KIND(slh_256s, "slh-dsa-sha2-256s", check_external, PQB_SLHDSA_256S)
VECTOR_KIND(slh_internal, "slh-dsa-sha2-128s-internal", check_internal, PQB_SLHDSA_128S)
