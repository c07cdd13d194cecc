/* Checks for the host's vector runner alone: host/hpke, and the OpenSSL algorithms under it. */
#include <string.h>

#include "host/fleet/hpke/hpke.h"
#include "host/image/keys/key.h"
#include "lib/crypto/bytes.h"
#include "lib/crypto/hpke.h"
#include "tests/kem/keys.h"
#include "tests/vectors/runner.h"

/* One suite serves all records, as it does all of a server's requests. */
static hpke_suite *suite(void) {
    static hpke_suite *shared;
    if (shared == NULL) {
        shared = hpke_suite_new();
    }
    return shared;
}

static hpke_bytes field(const char *name) {
    const vector_bytes bytes = vector_field(name);
    return (hpke_bytes){bytes.data, bytes.size};
}

static EVP_PKEY *mlkem_key(bool from_seed) {
    if (!from_seed) {
        const hpke_bytes dk = field("dk");
        return EVP_PKEY_new_raw_private_key_ex(NULL, ALGORITHM_MLKEM, NULL, dk.data, dk.size);
    }
    uint8_t seed[MLKEM_SEED_SIZE];
    memcpy(seed, vector_sized_field("d", 32), 32);
    memcpy(seed + 32, vector_sized_field("z", 32), 32);
    return mlkem_key_from_seed(seed);
}

static void compare_raw(const char *name, const EVP_PKEY *key,
                        int (*get)(const EVP_PKEY *, unsigned char *, size_t *)) {
    size_t size = field(name).size;
    uint8_t *bytes = vector_allocate(size);
    vector_outcome(name, get(key, bytes, &size) == 1 && size == field(name).size);
    vector_compare(name, name, bytes);
}

static void check_keygen(int unused) {
    (void)unused;
    AUTO_KEY key = mlkem_key(true);
    compare_raw("ek", key, EVP_PKEY_get_raw_public_key);
    compare_raw("dk", key, EVP_PKEY_get_raw_private_key);
}

static void check_private_key(int unused) {
    (void)unused;
    AUTO_KEY mlkem = mlkem_key(false);
    AUTO_KEY x25519 = key_generate(ALGORITHM_X25519);
    AUTO_XWING_KEY key = xwing_private_key(mlkem, x25519);
    vector_outcome("accept", key != NULL);
}

static void check_decaps(int from_seed) {
    AUTO_KEY key = mlkem_key(from_seed);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    uint8_t secret[HPKE_SECRET_SIZE];
    size_t size = sizeof secret;
    const hpke_bytes ct = field("ct");
    vector_outcome("decapsulate",
                   EVP_PKEY_decapsulate_init(context, NULL) == 1 &&
                       EVP_PKEY_decapsulate(context, secret, &size, ct.data, ct.size) == 1);
    vector_compare("secret", "ss", secret);
    EVP_PKEY_CTX_free(context);
}

static void check_xwing(int is_hpke) {
    const char *enc_name = is_hpke ? "enc" : "ct";
    uint8_t secret[HPKE_SECRET_SIZE];
    if (is_hpke) {
        xwing_derive_seed(field("ikm_r"), secret);
        vector_compare("DeriveKeyPair", "sk", secret);
    }
    AUTO_XWING_KEY key = xwing_key_from_seed(vector_sized_field("sk", XWING_SEED_SIZE));
    vector_compare("public key", "pk", xwing_public_bytes(key));
    vector_outcome(
        "decapsulate",
        xwing_decapsulate(suite(), key, vector_sized_field(enc_name, XWING_ENC_SIZE), secret));
    vector_compare("recipient", "ss", secret);

    AUTO_XWING_KEY public_key = xwing_public_key(xwing_public_bytes(key));
    const uint8_t *random = vector_sized_field(is_hpke ? "ikm_e" : "eseed", XWING_RANDOM_SIZE);
    uint8_t enc[XWING_ENC_SIZE];
    memset(secret, 0, sizeof secret);
    vector_outcome("encapsulate", xwing_encapsulate(suite(), public_key, random, enc, secret));
    vector_compare("sender", enc_name, enc);
    vector_compare("sender", "ss", secret);
}

static hpke_context set_up(void) {
    AUTO_XWING_KEY key = xwing_key_from_seed(vector_sized_field("sk", XWING_SEED_SIZE));
    hpke_context context;
    vector_outcome("setup",
                   hpke_setup_recipient(suite(), key, vector_sized_field("enc", XWING_ENC_SIZE),
                                        field("info"), &context));
    return context;
}

/* These records lack the sender's randomness, so the device starts from the recipient's keys. */
static pqb_hpke_context for_device(const hpke_context *context) {
    pqb_hpke_context copy = {.sequence = context->sequence};
    memcpy(copy.key, context->base.key, sizeof copy.key);
    memcpy(copy.base_nonce, context->base.nonce, sizeof copy.base_nonce);
    memcpy(copy.exporter_secret, context->exporter_secret, sizeof copy.exporter_secret);
    return copy;
}

static void check_setup(int unused) {
    (void)unused;
    const hpke_context context = set_up();
    vector_compare("key", "key", context.base.key);
    vector_compare("nonce", "base_nonce", context.base.nonce);
    vector_compare("exporter", "exporter_secret", context.exporter_secret);
}

static void check_open(int unused) {
    (void)unused;
    hpke_context context = set_up();
    context.sequence = pqb_load_be32(vector_sized_field("seq", 4));
    pqb_hpke_context device = for_device(&context);
    const hpke_bytes aad = field("aad");
    const size_t size = field("pt").size;
    uint8_t *text = vector_allocate(size + AEAD_TAG_SIZE);
    vector_outcome("open", hpke_decrypt(suite(), &context, aad, field("ct"), text));
    vector_compare("open", "pt", text);
    vector_outcome("device",
                   pqb_hpke_encrypt(&device, aad.data, aad.size, text, size, text + size));
    vector_compare("device", "ct", text);
}

static void check_export(int unused) {
    (void)unused;
    const hpke_context context = set_up();
    const pqb_hpke_context device = for_device(&context);
    const hpke_bytes label = field("context");
    const size_t size = field("out").size;
    uint8_t *out = vector_allocate(size);
    vector_outcome("export", hpke_export(suite(), &context, label, out, size));
    vector_compare("export", "out", out);
    memset(out, 0, size);
    vector_outcome("device", pqb_hpke_export(&device, label.data, label.size, out, size));
    vector_compare("device", "out", out);
}

/* The last record has no salt and no info, and must not get those of the record before. */
static void check_hkdf(int unused) {
    (void)unused;
    uint8_t prk[HPKE_SECRET_SIZE];
    const size_t size = field("okm").size;
    uint8_t *out = vector_allocate(size);
    const bool derived = hkdf_extract(suite(), field("salt"), field("ikm"), prk) &&
                         hkdf_expand(suite(), prk, field("info"), out, size);
    vector_outcome("derive", derived);
    if (vector_has_field("prk")) {
        vector_compare("extract", "prk", prk);
    }
    if (derived) {
        vector_compare("expand", "okm", out);
    }
}

static void check_aead(int unused) {
    (void)unused;
    aead_key key;
    memcpy(key.key, vector_sized_field("key", sizeof key.key), sizeof key.key);
    memcpy(key.nonce, vector_sized_field("nonce", sizeof key.nonce), sizeof key.nonce);
    const size_t size = field("pt").size;
    uint8_t *text = vector_allocate(size + AEAD_TAG_SIZE);
    memcpy(text, vector_sized_field("ct", (uint32_t)size), size);
    memcpy(text + size, vector_sized_field("tag", AEAD_TAG_SIZE), AEAD_TAG_SIZE);
    const bool opened =
        aead_decrypt(suite(), &key, field("aad"), (hpke_bytes){text, size + AEAD_TAG_SIZE}, text);
    vector_outcome("open", opened);
    if (!opened) {
        return;
    }
    vector_compare("open", "pt", text);
    vector_outcome("seal", aead_encrypt(suite(), &key, field("aad"), field("pt"), text));
    vector_compare("seal", "ct", text);
    vector_compare("seal", "tag", text + size);
}

VECTOR_KIND(keygen, "recipient-ml-kem-768-keygen", check_keygen, 0)
VECTOR_KIND(private_key, "recipient-ml-kem-768-dkcheck", check_private_key, 0)
VECTOR_KIND(decaps, "recipient-ml-kem-768-decaps", check_decaps, false)
VECTOR_KIND(decaps_seed, "recipient-ml-kem-768-decaps-seed", check_decaps, true)
VECTOR_KIND(xwing, "recipient-x-wing", check_xwing, false)
VECTOR_KIND(hpke_kem, "recipient-hpke-kem-647a", check_xwing, true)
VECTOR_KIND(setup, "recipient-hpke-setup", check_setup, 0)
VECTOR_KIND(open, "recipient-hpke-open", check_open, 0)
VECTOR_KIND(export, "recipient-hpke-export", check_export, 0)
VECTOR_KIND(hkdf, "recipient-hkdf-sha-256", check_hkdf, 0)
VECTOR_KIND(aead, "recipient-chacha20-poly1305", check_aead, 0)
