#include <string.h>

#include "host/fleet/attest/evidence.h"
#include "host/image/keys/key.h"

static const struct {
    const char *name;
    const char *explanation;
} checks[CHECK_COUNT] = {
#define CHECK_ROW(symbol, name, explanation) {name, explanation},
    CHECKS(CHECK_ROW)
#undef CHECK_ROW
};

bool cose_verifies(const pqb_cose_sign1 *message, const uint8_t key[IDENTITY_KEY_SIZE]) {
    uint8_t signed_part[2 * PQB_CLAIMS_MAX + PQB_COSE_FRAMING];
    pqb_cbor_writer writer = {.out = signed_part, .capacity = sizeof signed_part};
    pqb_cose_write_signed_part(&writer, message);
    AUTO_KEY public_key =
        EVP_PKEY_new_raw_public_key_ex(NULL, ALGORITHM_MLDSA_44, NULL, key, IDENTITY_KEY_SIZE);
    return !writer.overflow && public_key != NULL &&
           key_verifies(public_key, &(key_message){"", signed_part, writer.size},
                        message->signature, message->signature_size);
}

static bool nonce_matches(const pqb_nonce *claimed, span nonce) {
    return claimed->size == nonce.size && memcmp(claimed->bytes, nonce.data, nonce.size) == 0;
}

static bool image_matches(const pqb_claims *claims, const known_image *image) {
    return image != NULL && memcmp(claims->image, image->digest, sizeof image->digest) == 0 &&
           memcmp(&claims->version, &image->version, sizeof image->version) == 0 &&
           claims->image_counter == image->counter;
}

/* Entries that the claim leaves out are zero. */
static bool pmp_matches(const pqb_claims *claims, const board *target) {
    pqb_pmp planned;
    pqb_memory_map map;
    board_memory_map(target, claims->bootloader.build, &map);
    bool same = pqb_pmp_plan(&planned, &map, claims->handoff, claims->trial != 0);
    for (size_t i = 0; same && i < PQB_PMP_ENTRIES; i++) {
        same = claims->pmp.config[i] == planned.config[i] &&
               claims->pmp.address[i] == planned.address[i];
    }
    return same;
}

/* A bundle on trial may be about to replace the device's counter with a lower one. */
static bool counter_suffices(const pqb_claims *claims, uint32_t least) {
    return claims->image_counter >= least &&
           (claims->trial || claims->image_counter >= claims->counter);
}

bool evidence_is_signed(const evidence *token, const uint8_t id[PQB_DEVICE_ID_SIZE],
                        const uint8_t key[IDENTITY_KEY_SIZE]) {
    return memcmp(token->claims.id, id, PQB_DEVICE_ID_SIZE) == 0 &&
           cose_verifies(&token->message, key);
}

unsigned claims_appraise(const pqb_claims *claims, const expectation *expected) {
    const device_identity *identity = expected->identity;
    const bool failed[CHECK_COUNT] = {
        [CHECK_NONCE] = !nonce_matches(&claims->nonce, expected->nonce),
        [CHECK_FRESH] = expected->fresh && claims->measure != PQB_MEASURE_FRESH,
        [CHECK_MEASUREMENT] = !image_matches(claims, expected->image),
        [CHECK_HANDOFF] = claims->handoff != identity->handoff,
        [CHECK_PMP] = !pmp_matches(claims, &identity->board),
        [CHECK_BUNDLE] = !expected->bundle_known,
        [CHECK_EPOCH] = !claims->spare_root && claims->epoch < expected->least_epoch,
        [CHECK_COUNTER] = !counter_suffices(claims, expected->least_counter),
        [CHECK_DEVELOPMENT] =
            identity->development ? expected->distrust_development : claims->development != 0,
    };
    unsigned mask = 0;
    for (unsigned check = 0; check < CHECK_COUNT; check++) {
        mask |= (unsigned)failed[check] << check;
    }
    return mask;
}

unsigned evidence_appraise(const evidence *token, const expectation *expected) {
    return evidence_is_signed(token, expected->identity->id, expected->identity->public_key)
               ? claims_appraise(&token->claims, expected)
               : 1U << CHECK_SIGNATURE;
}

const char *appraisal_reason(unsigned failed) {
    return failed != 0 ? checks[__builtin_ctz(failed)].name : NULL;
}

const char *appraisal_explanation(unsigned failed) {
    return failed != 0 ? checks[__builtin_ctz(failed)].explanation : NULL;
}
