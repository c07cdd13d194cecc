/* The device's key encapsulation and HPKE. A record that fails has a key that must be refused. */
#include <string.h>

#include "lib/crypto/bytes.h"
#include "lib/crypto/hpke.h"
#include "lib/crypto/sha3.h"
#include "tests/vectors/runner.h"

enum {
    UNWRITTEN = 0xA5
};

/* Memory at an odd address. */
static uint8_t *output(size_t size) {
    return (uint8_t *)memset(vector_allocate(1 + size), UNWRITTEN, 1 + size) + 1;
}

static void update(void *state, const void *data, size_t size) {
    pqb_shake_update(state, data, size);
}

static void check_sha3(int size) {
    for (uint32_t way = 0; way < VECTOR_WAYS; way++) {
        pqb_shake_state state;
        (size == PQB_SHA3_256_SIZE ? pqb_sha3_256_init : pqb_sha3_512_init)(&state);
        vector_feed(vector_field("msg"), way, update, &state);
        uint8_t *digest = output((size_t)size);
        pqb_sha3_final(&state, digest);
        vector_compare("in pieces", "out", digest);
        vector_outcome("wiped", pqb_all(&state, 0, sizeof state));
    }
}

static void check_mlkem(int unused) {
    (void)unused;
    for (uint32_t offset = 0; offset < 2; offset++) {
        uint8_t *secret = output(PQB_MLKEM_SECRET_SIZE);
        uint8_t *ciphertext = output(PQB_MLKEM_CIPHERTEXT_SIZE);
        pqb_mlkem_work *work = vector_allocate(sizeof *work);
        const uint8_t *key = vector_shifted(vector_field("ek"), offset).data;
        const uint8_t *random = vector_shifted(vector_field("m"), offset).data;
        vector_outcome("encapsulate", pqb_mlkem_encapsulate(secret, ciphertext, key, random, work));
        vector_compare("ciphertext", "ct", ciphertext);
        vector_compare("secret", "ss", secret);
        vector_outcome("wiped", pqb_all(work, 0, sizeof *work));
    }
}

/* Through X-Wing, which is where a key's size is checked. */
static void check_mlkem_key(int unused) {
    (void)unused;
    static const uint8_t random[PQB_XWING_RANDOM_SIZE] = {0};
    static const uint8_t base_point[PQB_X25519_SIZE] = {9};
    const vector_bytes ek = vector_field("ek");
    uint8_t *joined = output(ek.size + sizeof base_point);
    memcpy(joined, ek.data, ek.size);
    memcpy(joined + ek.size, base_point, sizeof base_point);
    const pqb_source key = pqb_source_memory(joined, ek.size + PQB_X25519_SIZE);
    vector_outcome("accept", pqb_xwing_encapsulate(output(PQB_XWING_SECRET_SIZE),
                                                   output(PQB_XWING_CIPHERTEXT_SIZE), &key, random,
                                                   vector_allocate(sizeof(pqb_xwing_work))));
}

/* X-Wing's vectors and HPKE's name their fields differently. */
static void check_xwing(int is_hpke) {
    const vector_bytes bytes = vector_field("pk");
    const pqb_source keys[] = {pqb_source_memory(bytes.data, bytes.size), vector_unmapped(bytes)};
    const uint8_t *random = vector_sized_field(is_hpke ? "ikm_e" : "eseed", PQB_XWING_RANDOM_SIZE);
    for (size_t i = 0; i < 2; i++) {
        uint8_t *secret = output(PQB_XWING_SECRET_SIZE);
        uint8_t *ciphertext = output(PQB_XWING_CIPHERTEXT_SIZE);
        vector_outcome("encapsulate",
                       pqb_xwing_encapsulate(secret, ciphertext, &keys[i], random,
                                             vector_allocate(sizeof(pqb_xwing_work))));
        vector_compare("ciphertext", is_hpke ? "enc" : "ct", ciphertext);
        vector_compare("secret", "ss", secret);
    }
}

static void set_up(pqb_hpke_context *context) {
    const pqb_source key = vector_unmapped(vector_field("pk"));
    const vector_bytes info = vector_field("info");
    uint8_t *enc = output(PQB_HPKE_ENC_SIZE);
    memset(context, UNWRITTEN, sizeof *context);
    vector_outcome("setup", pqb_hpke_setup(context, enc, &key, info.data, info.size,
                                           vector_sized_field("ikm_e", PQB_HPKE_RANDOM_SIZE),
                                           vector_allocate(sizeof(pqb_hpke_work))));
    vector_compare("enc", "enc", enc);
    vector_outcome("first sequence", context->sequence == 0);
}

static void check_hpke_setup(int unused) {
    (void)unused;
    pqb_hpke_context context;
    set_up(&context);
    vector_compare("key", "key", context.key);
    vector_compare("nonce", "base_nonce", context.base_nonce);
    vector_compare("exporter", "exporter_secret", context.exporter_secret);
}

static void check_hpke_sender(int unused) {
    (void)unused;
    pqb_hpke_context context;
    set_up(&context);
    context.sequence = pqb_load_be32(vector_sized_field("seq", 4));
    const vector_bytes aad = vector_field("aad");
    const vector_bytes plain = vector_field("pt");
    uint8_t *text = memcpy(output(plain.size + PQB_AEAD_TAG_SIZE), plain.data, plain.size);
    vector_outcome("seal", pqb_hpke_encrypt(&context, aad.data, aad.size, text, plain.size,
                                            text + plain.size));
    vector_compare("seal", "ct", text);

    const vector_bytes label = vector_field("context");
    const uint32_t size = vector_field("out").size;
    uint8_t *out = output(size);
    vector_outcome("export", pqb_hpke_export(&context, label.data, label.size, out, size));
    vector_compare("export", "out", out);
}

VECTOR_KIND(sha3_256, "sha3-256", check_sha3, PQB_SHA3_256_SIZE)
VECTOR_KIND(sha3_512, "sha3-512", check_sha3, PQB_SHA3_512_SIZE)
VECTOR_KIND(mlkem, "ml-kem-768-encaps", check_mlkem, 0)
VECTOR_KIND(mlkem_key, "ml-kem-768-ekcheck", check_mlkem_key, 0)
VECTOR_KIND(xwing, "x-wing", check_xwing, false)
VECTOR_KIND(hpke_kem, "hpke-kem-647a", check_xwing, true)
VECTOR_KIND(hpke_setup, "hpke-setup", check_hpke_setup, 0)
VECTOR_KIND(hpke_sender, "hpke-sender", check_hpke_sender, 0)
