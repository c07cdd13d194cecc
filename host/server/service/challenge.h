/* The challenges that a device must send back: nonces and Echo values. Both look random, and prove
 * when this fleet's servers made them, so the server remembers nothing about those that it gives
 * out. Times are seconds since 1970. */
#ifndef PQB_HOST_SERVER_SERVICE_CHALLENGE_H
#define PQB_HOST_SERVER_SERVICE_CHALLENGE_H

#include <openssl/evp.h>
#include <stdbool.h>

#include "host/fleet/fleet.h"

enum {
    NONCE_LIFETIME = 600,
    ECHO_SIZE = 14,
    ECHO_PERIOD = 60, /* a value lasts to the end of the period after its own */
};

/* A device's IPv6 or mapped IPv4 address, its scope and its port, as bytes that can be compared. */
typedef struct {
    uint8_t bytes[16 + 4 + 2];
} peer;

/* It makes and checks challenges, for one thread. Start with {0}. */
typedef struct {
    EVP_MAC_CTX *mac;
} challenger;

bool challenger_init(challenger *self, const uint8_t secret[FLEET_SECRET_SIZE]);
void challenger_free(challenger *self);

bool nonce_make(const challenger *self, int64_t now, uint8_t nonce[PQB_CHECKIN_NONCE_SIZE]);

/* Whether it is one of ours and has not expired. Whether it was used is the database's to say. */
bool nonce_is_live(const challenger *self, int64_t now, const uint8_t nonce[PQB_CHECKIN_NONCE_SIZE],
                   int64_t *made);

bool echo_make(const challenger *self, int64_t now, const peer *to, uint8_t echo[ECHO_SIZE]);
bool echo_is_live(const challenger *self, int64_t now, const peer *from,
                  const uint8_t echo[ECHO_SIZE]);

/* A hash of an address that nobody outside can predict. */
uint32_t peer_hash(const challenger *self, const peer *address);

#endif
