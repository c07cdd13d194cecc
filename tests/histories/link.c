/* The network between the client and the fleet's logic, without CoAP. The device's signature and
 * HPKE have tests of their own and would take nearly all the time, so the linker puts these in
 * their place, with --wrap. */
#include "client/coap_exchange.h"
#include "host/fleet/catalogue.h"
#include "host/fleet/patch_store.h"
#include "host/fleet/server_keys.h"
#include "host/fleet/short_checkin.h"
#include "host/provision/json_file.h"
#include "host/server/service/checkin_cipher.h"
#include "lib/crypto/hpke.h"
#include "lib/crypto/mldsa_sign.h"
#include "tests/histories/world.h"

WRAP(pqb_mldsa44_prepare);
WRAP(pqb_mldsa44_sign);
WRAP(key_verifies);
WRAP(pqb_hpke_setup);
WRAP(pqb_hpke_encrypt);
WRAP(pqb_hpke_export);

bool __wrap_pqb_mldsa44_prepare(const uint8_t seed[PQB_MLDSA44_SEED_SIZE], const pqb_sink *cache,
                                uint8_t public_key[PQB_MLDSA44_KEY_SIZE], pqb_mldsa44_work *work) {
    static const uint8_t blank[PQB_MLDSA44_CACHE_SIZE];
    (void)seed, (void)work;
    memcpy(public_key, world.awake->identity.public_key, PQB_MLDSA44_KEY_SIZE);
    return cache->write(cache->context, blank, sizeof blank);
}

bool __wrap_pqb_mldsa44_sign(const uint8_t seed[PQB_MLDSA44_SEED_SIZE], const pqb_source *cache,
                             const void *context, size_t context_size,
                             const pqb_mldsa_piece *message, size_t piece_count,
                             const uint8_t random[PQB_MLDSA44_RANDOM_SIZE],
                             uint8_t signature[PQB_MLDSA44_SIGNATURE_SIZE],
                             pqb_mldsa44_work *work) {
    (void)seed, (void)cache, (void)context, (void)context_size, (void)message, (void)piece_count;
    (void)random, (void)work;
    memset(signature, 0, PQB_MLDSA44_SIGNATURE_SIZE);
    return true;
}

bool __wrap_key_verifies(EVP_PKEY *key, const key_message *message, const uint8_t *signature,
                         size_t size) {
    return pqb_all(signature, 0, (uint32_t)size) ||
           __real_key_verifies(key, message, signature, size);
}

/* `enc` starts with the digest of the key that the check-in is for. */
bool __wrap_pqb_hpke_setup(pqb_hpke_context *context, uint8_t enc[PQB_HPKE_ENC_SIZE],
                           const pqb_source *key, const void *info, size_t info_size,
                           const uint8_t random[PQB_HPKE_RANDOM_SIZE], pqb_hpke_work *work) {
    (void)context, (void)info, (void)info_size, (void)random, (void)work;
    memset(enc, 0, PQB_HPKE_ENC_SIZE);
    pqb_sha256(enc, key->mapped, key->size);
    return true;
}

bool __wrap_pqb_hpke_encrypt(pqb_hpke_context *context, const void *aad, size_t aad_size,
                             uint8_t *text, size_t size, uint8_t tag[PQB_AEAD_TAG_SIZE]) {
    (void)context, (void)aad, (void)aad_size, (void)text, (void)size;
    memset(tag, 0, PQB_AEAD_TAG_SIZE);
    return true;
}

bool __wrap_pqb_hpke_export(const pqb_hpke_context *context, const void *label, size_t label_size,
                            uint8_t *out, size_t size) {
    (void)context, (void)label, (void)label_size;
    memset(out, 0, size);
    return true;
}

static chain_keeper keeper(void) {
    static const uint8_t secret[HPKE_SECRET_SIZE] = {1};
    static hpke_suite *suite;
    suite = suite != NULL ? suite : hpke_suite_new();
    return (chain_keeper){suite, secret};
}

/* The exported secret is zeros, so only the nonce makes one chain differ from another. */
static response_keys keys_for(const uint8_t *enc) {
    response_secret secret = {0};
    response_keys keys;
    uint8_t nonce[PQB_RESPONSE_NONCE_SIZE] = {0};
    pqb_store_le32(nonce, nor_random(&world.random));
    pqb_store_le32(nonce + 4, (uint32_t)world.clock);
    memcpy(secret.enc, enc, sizeof secret.enc);
    assert_true(response_keys_derive(keeper().suite, &secret, nonce, &keys));
    return keys;
}

void server_record_keys(void) {
    held_keys held = {0};
    for (int i = 0; i < SERVER_KEY_COUNT; i++) {
        if (world.server_has[i]) {
            memcpy(held.digests[held.count++], server_key_digest(i), DIGEST_SIZE);
        }
    }
    assert_true(server_keys_record(&world.server, &held, world.clock));
}

static bool server_can_open(const uint8_t *enc) {
    bool can = false;
    for (int i = 0; i < SERVER_KEY_COUNT; i++) {
        can |= world.server_has[i] && same_digest(enc, server_key_digest(i));
    }
    return can;
}

/* The first bootloader has one reason for an unconfirmed trial, and believes a file's label. */
static void speak_as_first_bootloader(const member *device, pqb_claims *claims) {
    claims->bootloader = (pqb_version){0, 1, 0, 0};
    if (claims->rejection.reason == PQB_ERR_TRIAL_INTERRUPTED) {
        claims->rejection.reason = PQB_ERR_TRIAL_UNCONFIRMED;
    }
    if (device->junk != NULL) {
        memcpy(claims->rejection.label, device->junk->subject.described.label, PQB_LABEL_SIZE);
    }
}

static const fleet_release *served(const uint8_t blob[DIGEST_SIZE]) {
    for (size_t i = 0; i < world.server.release_count; i++) {
        const fleet_release *release = &world.server.releases[i];
        if (release_is_served(release) && same_digest(release->blob, blob)) {
            return release;
        }
    }
    return NULL;
}

static pqb_err post_checkin(const pqb_coap_request *request) {
    const uint8_t *enc = request->body + 1;
    const uint8_t *plain = enc + PQB_CHECKIN_ENC_SIZE;
    evidence token;
    promise(server_can_open(enc), "a device was cut off from the server");
    assert_true(evidence_parse((span){plain + 2, pqb_load_le16(plain)}, &token));
    if (world.awake->is_released) {
        speak_as_first_bootloader(world.awake, &token.claims);
    }
    const response_keys keys = keys_for(enc);
    chain_start start = {.keeper = keeper()};
    memcpy(start.key, keys.chain, sizeof start.key);
    world.clock++;
    full_checkin checkin = {.token = &token, .nonce_made = world.clock, .start = &start};
    fleet_check_in(&world.server, &checkin, 1, world.clock);
    assert_int_equal(checkin.outcome, OUTCOME_ACCEPTED);
    const pqb_response answer = checkin.response;
    sights[SAW_CHECKIN]++;
    promise(answer.offer.size == 0 || served(answer.offer.blob) != NULL, "an offer is not served");
    check_offer(world.awake, served(answer.offer.blob));
    notice_changes();
    assert_true(response_encrypt(start.keeper.suite, &keys, &answer, request->reply));
    return PQB_OK;
}

/* Finds what a release that is served has under this name, if anything. */
static bool find_patch(const fleet_release *release, const uint8_t name[DIGEST_SIZE],
                       stored_patch *found) {
    AUTO_BUFFER list = {0};
    assert_true(!release_is_served(release) || patches_list(&world.server, release->id, &list));
    for (size_t at = 0; at < list.size; at += sizeof *found) {
        uint8_t its_name[DIGEST_SIZE];
        memcpy(found, list.data + at, sizeof *found);
        patch_name(release, found, its_name);
        if (same_digest(name, its_name)) {
            return true;
        }
    }
    return false;
}

/* Now and then a patch is refused halfway, as one that has been replaced would be. */
static pqb_err get_patch(const uint8_t name[DIGEST_SIZE], const pqb_coap_request *request) {
    const fleet_release *release = world.server.releases;
    const fleet_release *end = release + world.server.release_count;
    stored_patch patch = {0};
    while (release < end && !find_patch(release, name, &patch)) {
        release++;
    }
    if (release == end || (world.sky.loss != 0 && chance(5))) {
        sights[SAW_PATCH_REFUSED]++;
        return PQB_ERR_COAP_REFUSED;
    }
    AUTO_BUFFER bytes = {0};
    assert_true(DB_RUN(
        world.server.db, "SELECT bytes FROM patches WHERE release_id = $1 AND base = $2",
        DB_IN(DB_NUMBER(patch.release), DB_NUMBER(patch.base)), DB_OUT(DB_TO_BUFFER(bytes))));
    assert_true(request->offset + request->reply_size <= bytes.size);
    memcpy(request->reply, bytes.data + request->offset, request->reply_size);
    if (patch.base != PATCH_INDEX && request->offset + request->reply_size == bytes.size) {
        sights[patch.base == PATCH_FROM_NOTHING ? SAW_COMPRESSED : SAW_PATCH]++;
    }
    promise(patch.base <= 0 || world.told.releases[patch.base - 1].file->is.version ==
                                   sim.boot.status.version.major,
            "a device fetches a patch from another version than its own");
    return PQB_OK;
}

static pqb_err get_blob(const pqb_coap_request *request) {
    uint8_t blob[DIGEST_SIZE];
    uint8_t chunk[PQB_CHUNK_SIZE];
    assert_true(hex_parse(strchr(request->path, '/') + 1, blob, sizeof blob));
    const fleet_release *release = served(blob);
    if (release == NULL) {
        return get_patch(blob, request);
    }
    assert_true(DB_RUN(world.server.db,
                       "SELECT bytes FROM chunks WHERE release_id = $1 AND number = $2",
                       DB_IN(DB_NUMBER(release->id), DB_NUMBER(request->offset / PQB_CHUNK_SIZE)),
                       DB_OUT(DB_TO_BYTES(chunk))));
    memcpy(request->reply, chunk, request->reply_size);
    return PQB_OK;
}

static pqb_err get_nonce(const pqb_coap_request *request) {
    memset(request->reply, 0, request->reply_size);
    pqb_store_le32(request->reply, nor_random(&world.random));
    return PQB_OK;
}

static bool is_lost(void) {
    const bool lost = chance(world.sky.loss);
    sights[SAW_LOST] += lost;
    return lost;
}

pqb_err pqb_coap_begin(pqb_coap *coap) {
    (void)coap;
    return PQB_OK;
}

/* Either the request or its answer may be lost. */
pqb_err pqb_coap_fetch(pqb_coap *coap, const pqb_coap_request *request) {
    (void)coap;
    if (is_lost()) {
        return PQB_ERR_COAP_TIMEOUT;
    }
    const pqb_err result = request->body != NULL ? post_checkin(request)
                           : request->partial    ? get_blob(request)
                                                 : get_nonce(request);
    return is_lost() ? PQB_ERR_COAP_TIMEOUT : result;
}

static void post_short(const uint8_t *request, uint8_t response[PQB_SHORT_SIZE]) {
    const chain_keeper held = keeper();
    checkin_outcome outcome = OUTCOME_FAILED;
    fleet_short_check_in(&world.server, &held, &(short_checkin){request, response, &outcome}, 1,
                         ++world.clock);
    if (outcome != OUTCOME_ACCEPTED) {
        promise(outcome == OUTCOME_UNREADABLE && world.has_backup, "a chain broke by itself");
        memset(response, 0, PQB_SHORT_SIZE);
    }
    note("  its short check-in is %s", outcome == OUTCOME_ACCEPTED ? "accepted" : "unknown");
    sights[outcome == OUTCOME_ACCEPTED ? SAW_SHORT : SAW_SHORT_UNKNOWN]++;
}

pqb_err pqb_coap_exchange(pqb_coap *coap, const pqb_coap_message *request,
                          pqb_coap_message *response) {
    static uint8_t body[PQB_SHORT_SIZE];
    (void)coap;
    if (is_lost()) {
        return PQB_ERR_COAP_TIMEOUT;
    }
    post_short(request->payload.data, body);
    *response = (pqb_coap_message){.code = PQB_COAP_SUCCESS + 4, .payload = {body, sizeof body}};
    return is_lost() ? PQB_ERR_COAP_TIMEOUT : PQB_OK;
}

void check_standing_offer(const pqb_offer *offer) {
    const fleet_release *release = served(offer->blob);
    promise(offer->size == 0 || release != NULL, "an offer is not served");
    check_offer(world.awake, release);
}
