#include "tests/fleet/mock_device.h"

#include <openssl/core_names.h>
#include <string.h>
#include <time.h>

#include "host/fleet/chain.h"
#include "host/image/keys/key_folder.h"
#include "lib/crypto/bytes.h"
#include "tests/support/boards.h"

bool mock_device_init(mock_device *self, uint32_t number) {
    uint8_t seed[32] = {0};
    uint8_t digest[32];
    pqb_store_le32(seed, number);
    OSSL_PARAM from_seed[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ML_DSA_SEED, seed, sizeof seed), OSSL_PARAM_END};
    AUTO_BUFFER raw = {0};
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, ALGORITHM_MLDSA_44, NULL);
    const bool made = EVP_PKEY_fromdata_init(maker) == 1 &&
                      EVP_PKEY_fromdata(maker, &self->key, EVP_PKEY_KEYPAIR, from_seed) == 1;
    EVP_PKEY_CTX_free(maker);
    if (!made || !key_append_raw(self->key, &raw) ||
        !hash_bytes("SHA256", raw.data, raw.size, digest)) {
        return openssl_fail("make a device's key");
    }
    self->identity = (device_identity){.board = *board_named(NULL)};
    memcpy(self->identity.public_key, raw.data, IDENTITY_KEY_SIZE);
    memcpy(self->identity.id, digest, PQB_DEVICE_ID_SIZE);
    self->claims = (pqb_claims){.mode = PQB_MODE_HYBRID, .battery = 100, .epoch = 1};
    memcpy(self->claims.id, digest, PQB_DEVICE_ID_SIZE);
    return true;
}

void mock_device_free(mock_device *self) {
    key_free(&self->key);
}

xwing_key *mock_server_key(const char *folder) {
    AUTO_KEY_SET keys = {0};
    AUTO_BUFFER raw = {0};
    return key_folder_load(folder, KEYS_SERVER, &keys) &&
                   key_append_raw(keys.key[KEY_SERVER_MLKEM], &raw) &&
                   key_append_raw(keys.key[KEY_SERVER_X25519], &raw)
               ? xwing_public_key(raw.data)
               : NULL;
}

static bool read_back_pmp(mock_device *self) {
    pqb_claims *claims = &self->claims;
    pqb_pmp planned;
    if (!board_expected_pmp(&self->identity.board, claims->handoff, claims->trial, &planned)) {
        return false;
    }
    claims->pmp.count = PQB_PMP_ENTRIES;
    for (size_t i = 0; i < PQB_PMP_ENTRIES; i++) {
        claims->pmp.address[i] = planned.address[i];
        claims->pmp.config[i] = planned.config[i];
    }
    return true;
}

static bool write_token(const mock_device *self, pqb_cbor_writer *token) {
    uint8_t payload[PQB_CLAIMS_MAX];
    uint8_t signed_part[2 * PQB_CLAIMS_MAX];
    pqb_cbor_writer claims = {.out = payload, .capacity = sizeof payload};
    pqb_cbor_writer framed = {.out = signed_part, .capacity = sizeof signed_part};
    pqb_claims_write(&claims, &self->claims);
    pqb_cose_sign1 message = {.header = (const uint8_t *)PQB_COSE_MLDSA44,
                              .header_size = PQB_COSE_MLDSA44_SIZE,
                              .payload = payload,
                              .payload_size = claims.size};
    pqb_cose_write_signed_part(&framed, &message);
    AUTO_BUFFER signature = {0};
    if (!key_sign(self->key, &(key_message){"", signed_part, framed.size}, &signature)) {
        return false;
    }
    message.signature = signature.data;
    message.signature_size = (uint32_t)signature.size;
    pqb_cose_write(token, &message);
    return true;
}

bool mock_device_encrypt(mock_device *self, hpke_suite *suite, xwing_key *server_key,
                         const uint8_t nonce[PQB_CHECKIN_NONCE_SIZE],
                         encrypted_checkin *encrypted) {
    uint8_t plain[PQB_CHECKIN_PLAIN_SIZE] = {0};
    pqb_cbor_writer token = {.out = plain + 2, .capacity = sizeof plain - 2};
    memcpy(self->claims.nonce.bytes, nonce, PQB_CHECKIN_NONCE_SIZE);
    self->claims.nonce.size = PQB_CHECKIN_NONCE_SIZE;
    struct timespec now;
    if (!self->keeps_sequence && clock_gettime(CLOCK_MONOTONIC, &now) == 0) {
        self->claims.sequence = (pqb_sequence){1, (uint32_t)now.tv_sec, (uint32_t)now.tv_nsec};
    }
    if (!read_back_pmp(self) || !write_token(self, &token)) {
        return false;
    }
    pqb_store_le16(plain, (uint16_t)token.size);
    AUTO_HPKE_CONTEXT context;
    uint8_t *request = encrypted->request;
    request[0] = PQB_CHECKIN_VERSION;
    return (hpke_setup_sender(suite, server_key, NULL, HPKE_TEXT(PQB_CHECKIN_INFO), request + 1,
                              &context) &&
            hpke_encrypt(suite, &context, (hpke_bytes){request, 1},
                         (hpke_bytes){plain, sizeof plain}, request + 1 + PQB_CHECKIN_ENC_SIZE) &&
            response_secret_export(suite, &context, request, &encrypted->secret)) ||
           openssl_fail("encrypt a check-in");
}

bool mock_device_decrypt(hpke_suite *suite, const encrypted_checkin *encrypted,
                         const uint8_t response[PQB_RESPONSE_SIZE], pqb_response *opened) {
    response_keys keys;
    const hpke_bytes text = {response + PQB_RESPONSE_NONCE_SIZE,
                             PQB_RESPONSE_SIZE - PQB_RESPONSE_NONCE_SIZE};
    return response_keys_derive(suite, &encrypted->secret, response, &keys) &&
           aead_decrypt(suite, &keys.cipher, HPKE_EMPTY, text, (uint8_t *)opened);
}

bool mock_chain_begin(hpke_suite *suite, const encrypted_checkin *encrypted,
                      const uint8_t response[PQB_RESPONSE_SIZE], pqb_chain_step *step) {
    response_keys keys = {0};
    const bool derived = response_keys_derive(suite, &encrypted->secret, response, &keys);
    memcpy(step->next, keys.chain, sizeof step->next);
    return derived;
}

/* `nonce` is NULL for zeros. */
static aead_key short_key(const uint8_t secret[AEAD_KEY_SIZE], const uint8_t *nonce) {
    aead_key key = {0};
    memcpy(key.key, secret, sizeof key.key);
    if (nonce != NULL) {
        memcpy(key.nonce, nonce, PQB_SHORT_NONCE_SIZE);
    }
    return key;
}

bool mock_short_encrypt(hpke_suite *suite, pqb_chain_step *step, const pqb_short_status *status,
                        uint8_t request[PQB_SHORT_SIZE]) {
    if (!chain_derive_step(suite, step->next, step)) {
        return false;
    }
    const aead_key key = short_key(step->request_key, NULL);
    memcpy(request, step->pseudonym, PQB_PSEUDONYM_SIZE);
    return aead_encrypt(suite, &key, HPKE_EMPTY, (hpke_bytes){status, sizeof *status},
                        request + PQB_PSEUDONYM_SIZE);
}

bool mock_short_decrypt(hpke_suite *suite, const pqb_chain_step *step,
                        const uint8_t response[PQB_SHORT_SIZE], pqb_short_order *order) {
    const aead_key outer = short_key(step->response_key, response);
    const aead_key inner = short_key(step->order_key, response);
    const hpke_bytes sealed = {response + PQB_SHORT_NONCE_SIZE,
                               PQB_SHORT_SIZE - PQB_SHORT_NONCE_SIZE};
    pqb_short_reply reply;
    return aead_decrypt(suite, &outer, HPKE_EMPTY, sealed, (uint8_t *)&reply) &&
           aead_decrypt(suite, &inner, HPKE_EMPTY,
                        (hpke_bytes){&reply.order, sizeof reply.order + sizeof reply.order_tag},
                        (uint8_t *)order) &&
           reply.come == order->come &&
           reply.changes_threat == (order->threat != PQB_THREAT_UNCHANGED);
}
