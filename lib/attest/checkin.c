#include "lib/attest/checkin.h"

#include "lib/attest/evidence.h"
#include "lib/attest/short.h"
#include "lib/crypto/bytes.h"
#include "lib/crypto/hmac.h"
#include "lib/store/retention.h"
#include "pqboot/try.h"

enum {
    ENC_OFFSET = 1,
    PLAIN_OFFSET = ENC_OFFSET + PQB_CHECKIN_ENC_SIZE,
    LENGTH_SIZE = 2,
};
_Static_assert((int)PQB_CHECKIN_ENC_SIZE == (int)PQB_HPKE_ENC_SIZE &&
                   LENGTH_SIZE + PQB_EVIDENCE_MAX <= PQB_CHECKIN_PLAIN_SIZE,
               "the request must hold any token");

/* What opens the response. HMAC hashes a key as long as enc || nonce first, so the hash's state
 * can stand in for `enc`. */
typedef struct {
    pqb_sha256_state enc;
    uint8_t secret[PQB_HPKE_SECRET_SIZE];
    uint8_t bundle[PQB_SHA256_SIZE]; /* a server that was replaced since has no say */
} pending;
_Static_assert(sizeof(pending) <= PQB_RETAINED_CHECKIN_SIZE, "it must fit");

static const uint8_t *bundle_digest(const pqb_job *job) {
    return pqb_store_state(job->store)->bundle.digest;
}

/* A boot checks only the bundle's head, and a changed key would send the evidence to a stranger.
 * The key ends the bundle's body. */
__attribute__((noinline)) static pqb_err read_server_key(pqb_job *job) {
    const pqb_bundle *bundle = &job->store->bundle;
    const uint32_t offset = pqb_bundle_offset(&bundle->head, PQB_BUNDLE_SERVER_KEY);
    const pqb_source before = pqb_source_slice(&bundle->bytes, 0, offset);
    pqb_sha256_state hash;
    uint8_t digest[PQB_SHA256_SIZE];
    pqb_sha256_init(&hash);
    PQB_TRY(pqb_job_hash(job, &before, &hash));
    if (!pqb_source_read(&bundle->bytes, offset, job->server_key, sizeof job->server_key)) {
        return PQB_ERR_FLASH_READ;
    }
    pqb_sha256_update(&hash, job->server_key, sizeof job->server_key);
    pqb_sha256_final(&hash, digest);
    return pqb_equal(digest, bundle_digest(job), sizeof digest) == PQB_VALID
               ? PQB_OK
               : PQB_ERR_BUNDLE_CHANGED;
}

/* Encrypts the plaintext in job->answer where it lies. */
__attribute__((noinline)) static pqb_err encrypt_request(pqb_job *job) {
    const pqb_source key = pqb_source_memory(job->server_key, sizeof job->server_key);
    uint8_t *request = job->answer;
    uint8_t *plain = request + PLAIN_OFFSET;
    pqb_hpke_context context;
    pending wait = {0};
    request[0] = PQB_CHECKIN_VERSION;
    const bool encrypted =
        pqb_hpke_setup(&context, request + ENC_OFFSET, &key, PQB_CHECKIN_INFO,
                       sizeof PQB_CHECKIN_INFO - 1, job->random.encryption, &job->hpke) &&
        pqb_hpke_encrypt(&context, request, ENC_OFFSET, plain, PQB_CHECKIN_PLAIN_SIZE,
                         plain + PQB_CHECKIN_PLAIN_SIZE) &&
        pqb_hpke_export(&context, PQB_RESPONSE_LABEL, sizeof PQB_RESPONSE_LABEL - 1, wait.secret,
                        sizeof wait.secret);
    if (encrypted) {
        pqb_sha256_init(&wait.enc);
        pqb_sha256_update(&wait.enc, request + ENC_OFFSET, PQB_CHECKIN_ENC_SIZE);
        pqb_copy(wait.bundle, bundle_digest(job), sizeof wait.bundle);
        pqb_chain_end(job->service);
        pqb_retention_store(job->device, PQB_RETAINED_CHECKIN, &wait, sizeof wait);
        pqb_store_mark_unraised(job->store);
    }
    pqb_wipe(&context, sizeof context);
    pqb_wipe(&wait, sizeof wait);
    return encrypted ? PQB_OK : PQB_ERR_CHECKIN_KEY;
}

pqb_err pqb_checkin_request(pqb_job *job) {
    if (job->device->port->retention == NULL) {
        return PQB_ERR_CHECKIN_RETENTION;
    }
    if (!job->service->status->may_check_in) {
        return PQB_ERR_CHECKIN_POSTPONED;
    }
    uint8_t *plain = job->answer + PLAIN_OFFSET;
    pqb_cbor_writer token = {.out = plain + LENGTH_SIZE, .capacity = PQB_EVIDENCE_MAX};
    pqb_fill(plain, 0, PQB_CHECKIN_PLAIN_SIZE);
    PQB_TRY(pqb_evidence_make(job, &token));
    pqb_store_le16(plain, (uint16_t)token.size);
    PQB_TRY(read_server_key(job));
    job->answer_size = PQB_CHECKIN_SIZE;
    return encrypt_request(job);
}

/* RFC 9458, section 4.4. It decrypts job->input where it lies, and fills job->chain_key. */
static pqb_verdict decrypt(pqb_job *job, pending *wait) {
    uint8_t *response = job->input;
    uint8_t *text = response + PQB_RESPONSE_NONCE_SIZE;
    struct {
        uint8_t salt[PQB_SHA256_SIZE];
        uint8_t prk[PQB_SHA256_SIZE];
        uint8_t key[PQB_AEAD_KEY_SIZE];
        uint8_t nonce[PQB_AEAD_NONCE_SIZE];
    } keys;
    pqb_sha256_update(&wait->enc, response, PQB_RESPONSE_NONCE_SIZE);
    pqb_sha256_final(&wait->enc, keys.salt);
    pqb_hkdf_extract(keys.prk, keys.salt, sizeof keys.salt, wait->secret, sizeof wait->secret);
    const pqb_verdict verdict =
        pqb_hkdf_expand(keys.key, sizeof keys.key, keys.prk, "key", 3) &&
                pqb_hkdf_expand(keys.nonce, sizeof keys.nonce, keys.prk, "nonce", 5) &&
                pqb_hkdf_expand(job->chain_key, sizeof job->chain_key, keys.prk, PQB_CHAIN_LABEL,
                                sizeof PQB_CHAIN_LABEL - 1)
            ? pqb_aead_decrypt(keys.key, keys.nonce, "", 0, text, PQB_RESPONSE_PLAIN_SIZE,
                               text + PQB_RESPONSE_PLAIN_SIZE)
            : PQB_INVALID;
    pqb_wipe(&keys, sizeof keys);
    return verdict;
}

static pqb_err open_response(pqb_job *job) {
    pending wait;
    pqb_err result = PQB_ERR_CHECKIN_NONE;
    if (pqb_retention_load(job->device, PQB_RETAINED_CHECKIN, &wait, sizeof wait) &&
        pqb_equal(wait.bundle, bundle_digest(job), sizeof wait.bundle) == PQB_VALID) {
        result = decrypt(job, &wait) == PQB_VALID ? PQB_OK : PQB_ERR_CHECKIN_RESPONSE;
    }
    pqb_wipe(&wait, sizeof wait);
    return result;
}

pqb_err pqb_checkin_take_response(pqb_job *job) {
    if (job->device->port->retention == NULL) {
        return PQB_ERR_CHECKIN_RETENTION;
    }
    PQB_TRY(open_response(job));
    pqb_retention_wipe(job->device, PQB_RETAINED_CHECKIN);

    pqb_response response;
    pqb_copy(&response, job->input + PQB_RESPONSE_NONCE_SIZE, sizeof response);
    if (response.format_version != PQB_CHECKIN_VERSION || !response.accepted ||
        (response.threat >= PQB_THREAT_COUNT && response.threat != PQB_THREAT_UNCHANGED)) {
        return PQB_ERR_CHECKIN_REFUSED;
    }
    /* Even after a raise, or a device whose tamper input stays active would show that, by making
     * only full check-ins. */
    if (response.chain) {
        pqb_chain_begin(job->service, job->chain_key, &response);
    }
    if (!pqb_store_take_unraised(job->store)) {
        return PQB_ERR_CHECKIN_NONE;
    }
    PQB_TRY(pqb_store_set_threat(job->store, response.threat));
    pqb_copy(job->answer, &response.offer, sizeof response.offer);
    job->answer_size = sizeof response.offer;
    return PQB_OK;
}
