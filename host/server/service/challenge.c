/* With H(purpose, ...) for HMAC-SHA256 under the fleet's secret, cut to the size shown:
 *
 *   nonce  salt (12) || time (8) xor H(mask, salt) || H(nonce, the 20 bytes before) (12)
 *   Echo   salt (6) || H(echo, salt, period, address) (8) */
#include "host/server/service/challenge.h"

#include <endian.h>
#include <openssl/core_names.h>
#include <openssl/rand.h>
#include <string.h>

#include "host/image/keys/key.h"

enum {
    MAC_SIZE = 32,
    NONCE_SALT = 12,
    NONCE_BODY = NONCE_SALT + 8,
    NONCE_TAG = PQB_CHECKIN_NONCE_SIZE - NONCE_BODY,
    ECHO_SALT = 6,
    ECHO_TAG = ECHO_SIZE - ECHO_SALT,
};

typedef enum {
    FOR_MASK,
    FOR_NONCE,
    FOR_ECHO,
    FOR_PEER,
} purpose;

bool challenger_init(challenger *self, const uint8_t secret[FLEET_SECRET_SIZE]) {
    const OSSL_PARAM digest[] = {OSSL_PARAM_utf8_string(OSSL_MAC_PARAM_DIGEST, "SHA256", 6),
                                 OSSL_PARAM_END};
    EVP_MAC *hmac = EVP_MAC_fetch(NULL, "HMAC", NULL);
    self->mac = hmac != NULL ? EVP_MAC_CTX_new(hmac) : NULL;
    EVP_MAC_free(hmac);
    return (self->mac != NULL && EVP_MAC_init(self->mac, secret, FLEET_SECRET_SIZE, digest) == 1) ||
           openssl_fail("set up HMAC");
}

void challenger_free(challenger *self) {
    EVP_MAC_CTX_free(self->mac);
    self->mac = NULL;
}

static bool mac(const challenger *self, purpose use, const void *input, size_t input_size,
                void *out, size_t out_size) {
    const uint8_t label = (uint8_t)use;
    uint8_t whole[MAC_SIZE];
    if (EVP_MAC_init(self->mac, NULL, 0, NULL) != 1 || EVP_MAC_update(self->mac, &label, 1) != 1 ||
        EVP_MAC_update(self->mac, input, input_size) != 1 ||
        EVP_MAC_final(self->mac, whole, NULL, sizeof whole) != 1) {
        return openssl_fail("compute an HMAC");
    }
    memcpy(out, whole, out_size);
    return true;
}

static bool make_salt(uint8_t *salt, int size) {
    return RAND_bytes(salt, size) == 1 || openssl_fail("get random bytes");
}

bool nonce_make(const challenger *self, int64_t now, uint8_t nonce[PQB_CHECKIN_NONCE_SIZE]) {
    uint64_t time = 0;
    if (!make_salt(nonce, NONCE_SALT) ||
        !mac(self, FOR_MASK, nonce, NONCE_SALT, &time, sizeof time)) {
        return false;
    }
    time ^= htole64((uint64_t)now);
    memcpy(nonce + NONCE_SALT, &time, sizeof time);
    return mac(self, FOR_NONCE, nonce, NONCE_BODY, nonce + NONCE_BODY, NONCE_TAG);
}

bool nonce_is_live(const challenger *self, int64_t now, const uint8_t nonce[PQB_CHECKIN_NONCE_SIZE],
                   int64_t *made) {
    uint8_t tag[NONCE_TAG];
    uint64_t mask = 0;
    uint64_t time;
    if (!mac(self, FOR_NONCE, nonce, NONCE_BODY, tag, sizeof tag) ||
        CRYPTO_memcmp(tag, nonce + NONCE_BODY, sizeof tag) != 0 ||
        !mac(self, FOR_MASK, nonce, NONCE_SALT, &mask, sizeof mask)) {
        return false;
    }
    memcpy(&time, nonce + NONCE_SALT, sizeof time);
    *made = (int64_t)le64toh(time ^ mask);
    return *made >= now - NONCE_LIFETIME && *made <= now + CLOCK_TOLERANCE;
}

static bool echo_tag(const challenger *self, const uint8_t salt[ECHO_SALT], int64_t period,
                     const peer *address, uint8_t tag[ECHO_TAG]) {
    const uint64_t number = htole64((uint64_t)period);
    uint8_t input[ECHO_SALT + sizeof number + sizeof *address];
    memcpy(input, salt, ECHO_SALT);
    memcpy(input + ECHO_SALT, &number, sizeof number);
    memcpy(input + ECHO_SALT + sizeof number, address, sizeof *address);
    return mac(self, FOR_ECHO, input, sizeof input, tag, ECHO_TAG);
}

bool echo_make(const challenger *self, int64_t now, const peer *to, uint8_t echo[ECHO_SIZE]) {
    return make_salt(echo, ECHO_SALT) &&
           echo_tag(self, echo, now / ECHO_PERIOD, to, echo + ECHO_SALT);
}

bool echo_is_live(const challenger *self, int64_t now, const peer *from,
                  const uint8_t echo[ECHO_SIZE]) {
    for (int64_t age = 0; age <= 1; age++) {
        uint8_t tag[ECHO_TAG];
        if (echo_tag(self, echo, now / ECHO_PERIOD - age, from, tag) &&
            CRYPTO_memcmp(tag, echo + ECHO_SALT, sizeof tag) == 0) {
            return true;
        }
    }
    return false;
}

uint32_t peer_hash(const challenger *self, const peer *address) {
    uint32_t hash = 0;
    return mac(self, FOR_PEER, address, sizeof *address, &hash, sizeof hash) ? hash : 0;
}
