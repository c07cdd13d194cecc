#include "lib/crypto/hpke.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/hmac.h"

/* A label of section 4, after the version and the suite's identifiers. */
typedef struct {
    const char *text;
    size_t size;
} labeled;

#define PREFIX "HPKE-v1HPKE\x64\x7a\x00\x01\x00\x03"
#define LABELED(name) ((labeled){PREFIX name, sizeof(PREFIX name) - 1})

enum {
    MODE_BASE = 0,
    SCHEDULE_SIZE = 1 + 2 * PQB_SHA256_SIZE,
};
_Static_assert((int)PQB_HPKE_MAX_LABEL_SIZE <= SCHEDULE_SIZE, "`expand` has room for either");

/* LabeledExtract. */
static void extract(uint8_t prk[PQB_SHA256_SIZE], const void *salt, size_t salt_size, labeled label,
                    const void *ikm, size_t ikm_size) {
    pqb_hmac_state hmac;
    pqb_hmac_init(&hmac, salt, salt_size);
    pqb_hmac_update(&hmac, label.text, label.size);
    pqb_hmac_update(&hmac, ikm, ikm_size);
    pqb_hmac_final(&hmac, prk);
}

/* LabeledExpand, for an `info` of at most SCHEDULE_SIZE bytes. */
static bool expand(uint8_t *out, size_t size, const uint8_t prk[PQB_SHA256_SIZE], labeled label,
                   const void *info, size_t info_size) {
    uint8_t joined[2 + sizeof(PREFIX "base_nonce") + SCHEDULE_SIZE]; /* the longest label */
    joined[0] = (uint8_t)(size >> 8);
    joined[1] = (uint8_t)size;
    pqb_copy(joined + 2, label.text, label.size);
    pqb_copy(joined + 2 + label.size, info, info_size);
    return pqb_hkdf_expand(out, size, prk, joined, 2 + label.size + info_size);
}

/* KeySchedule (section 5.1), with no pre-shared key. It overwrites `secret`. */
static bool schedule_keys(pqb_hpke_context *context, uint8_t secret[PQB_SHA256_SIZE],
                          const void *info, size_t info_size) {
    uint8_t schedule[SCHEDULE_SIZE];
    schedule[0] = MODE_BASE;
    extract(schedule + 1, "", 0, LABELED("psk_id_hash"), "", 0);
    extract(schedule + 1 + PQB_SHA256_SIZE, "", 0, LABELED("info_hash"), info, info_size);
    extract(secret, secret, PQB_XWING_SECRET_SIZE, LABELED("secret"), "", 0);
    context->sequence = 0;
    return expand(context->key, sizeof context->key, secret, LABELED("key"), schedule,
                  sizeof schedule) &&
           expand(context->base_nonce, sizeof context->base_nonce, secret, LABELED("base_nonce"),
                  schedule, sizeof schedule) &&
           expand(context->exporter_secret, sizeof context->exporter_secret, secret, LABELED("exp"),
                  schedule, sizeof schedule);
}

bool pqb_hpke_setup(pqb_hpke_context *context, uint8_t enc[PQB_HPKE_ENC_SIZE],
                    const pqb_source *key, const void *info, size_t info_size,
                    const uint8_t random[PQB_HPKE_RANDOM_SIZE], pqb_hpke_work *work) {
    uint8_t secret[PQB_XWING_SECRET_SIZE];
    const bool done = pqb_xwing_encapsulate(secret, enc, key, random, work) &&
                      schedule_keys(context, secret, info, info_size);
    pqb_wipe(secret, sizeof secret);
    return done;
}

bool pqb_hpke_encrypt(pqb_hpke_context *context, const void *aad, size_t aad_size, uint8_t *text,
                      size_t size, uint8_t tag[PQB_AEAD_TAG_SIZE]) {
    if (context->sequence == UINT32_MAX) {
        return false;
    }
    uint8_t nonce[PQB_AEAD_NONCE_SIZE];
    pqb_copy(nonce, context->base_nonce, sizeof nonce);
    uint8_t *last = nonce + sizeof nonce - 4;
    pqb_store_be32(last, pqb_load_be32(last) ^ context->sequence++);
    pqb_aead_encrypt(context->key, nonce, aad, aad_size, text, size, tag);
    pqb_wipe(nonce, sizeof nonce);
    return true;
}

bool pqb_hpke_export(const pqb_hpke_context *context, const void *label, size_t label_size,
                     uint8_t *out, size_t size) {
    return label_size <= PQB_HPKE_MAX_LABEL_SIZE &&
           expand(out, size, context->exporter_secret, LABELED("sec"), label, label_size);
}
