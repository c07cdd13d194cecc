#include "lib/crypto/ed25519.h"
#include "tests/ed25519/memory_sink.h"
#include "tests/vectors/runner.h"

/* Whatever the work area held before must not matter. */
static pqb_ed25519_work *dirty_work(void) {
    return memset(vector_allocate(sizeof(pqb_ed25519_work)), 0xA5, sizeof(pqb_ed25519_work));
}

static const uint8_t *misaligned_field(const char *name, uint32_t size) {
    (void)vector_sized_field(name, size);
    return vector_shifted(vector_field(name), 1).data;
}

/* Empty if the key is refused. */
static vector_bytes prepare(const uint8_t *key) {
    uint8_t *prepared = vector_allocate(PQB_ED25519_PREPARED_SIZE);
    memory_sink sink = {prepared, PQB_ED25519_PREPARED_SIZE};
    const bool done = pqb_ed25519_prepare(key, &(pqb_sink){memory_sink_write, &sink}, dirty_work());
    return (vector_bytes){prepared, done ? PQB_ED25519_PREPARED_SIZE - sink.room : 0};
}

static void check_signature(int unused) {
    (void)unused;
    const uint8_t *key = misaligned_field("pk", PQB_ED25519_KEY_SIZE);
    const uint8_t *signature = misaligned_field("sig", PQB_ED25519_SIGNATURE_SIZE);
    const vector_bytes message = vector_shifted(vector_field("msg"), 3);
    vector_outcome("streamed",
                   pqb_ed25519_verify_streamed(key, signature, message.data, message.size,
                                               dirty_work()) == PQB_VALID);
    const vector_bytes prepared = prepare(key);
    const pqb_source mapped = pqb_source_memory(prepared.data, prepared.size);
    const pqb_source unmapped = vector_unmapped(prepared);
    vector_outcome("mapped",
                   pqb_ed25519_verify(&mapped, signature, message.data, message.size) == PQB_VALID);
    vector_outcome("unmapped", pqb_ed25519_verify(&unmapped, signature, message.data,
                                                  message.size) == PQB_VALID);
}

static void check_key(int unused) {
    (void)unused;
    vector_outcome("prepare", prepare(vector_sized_field("pk", PQB_ED25519_KEY_SIZE)).size > 0);
}

VECTOR_KIND(ed25519, "ed25519", check_signature, 0)
VECTOR_KIND(malleated, "ed25519-malleated", check_signature, 0)
VECTOR_KIND(torsion, "ed25519-torsion", check_signature, 0)
VECTOR_KIND(key, "ed25519-key", check_key, 0)
