#include "host/fleet/chain.h"

#include <endian.h>
#include <openssl/rand.h>

#include "host/image/keys/key.h"

enum {
    WRAPPED_SIZE = AEAD_NONCE_SIZE + sizeof((chain *)NULL)->secret + AEAD_TAG_SIZE
};
_Static_assert(sizeof(chain_names) + WRAPPED_SIZE == STORED_CHAIN_SIZE, "as in a report");

/* The AEAD's ciphertext of zeros is the key stream from block 1. */
bool chain_derive_step(hpke_suite *suite, const uint8_t key[PQB_CHAIN_KEY_SIZE],
                       pqb_chain_step *step) {
    uint8_t stream[sizeof *step + AEAD_TAG_SIZE] = {0};
    aead_key cipher = {0};
    memcpy(cipher.key, key, sizeof cipher.key);
    const bool done =
        aead_encrypt(suite, &cipher, HPKE_EMPTY, (hpke_bytes){stream, sizeof *step}, stream);
    memcpy(step, stream, sizeof *step);
    OPENSSL_cleanse(stream, sizeof stream);
    OPENSSL_cleanse(&cipher, sizeof cipher);
    return done || openssl_fail("step a chain");
}

static bool keyed_hash(const chain_keeper *keeper, hpke_bytes use, hpke_bytes data,
                       uint8_t digest[HPKE_SECRET_SIZE]) {
    const hpke_bytes parts[] = {{keeper->secret, HPKE_SECRET_SIZE}, use, data};
    return sha3_parts(keeper->suite, parts, sizeof parts / sizeof *parts, digest) ||
           openssl_fail("derive a key");
}

bool chain_name(const chain_keeper *keeper, const uint8_t pseudonym[PQB_PSEUDONYM_SIZE],
                uint8_t name[PQB_PSEUDONYM_SIZE]) {
    uint8_t digest[HPKE_SECRET_SIZE] = {0};
    const bool done =
        keyed_hash(keeper, HPKE_TEXT("name"), (hpke_bytes){pseudonym, PQB_PSEUDONYM_SIZE}, digest);
    memcpy(name, digest, PQB_PSEUDONYM_SIZE);
    return done;
}

/* Each device has its own, so a row cannot be moved to another, and random nonces never run out. */
static bool wrapping_key(const chain_keeper *keeper, const chain *self,
                         const uint8_t nonce[AEAD_NONCE_SIZE], aead_key *key) {
    uint8_t place[sizeof self->device + 2 * sizeof(uint64_t)];
    const uint64_t life[] = {htole64((uint64_t)self->life.store),
                             htole64((uint64_t)self->life.tables)};
    memcpy(place, self->device, sizeof self->device);
    memcpy(place + sizeof self->device, life, sizeof life);
    memcpy(key->nonce, nonce, sizeof key->nonce);
    return keyed_hash(keeper, HPKE_TEXT("wrap"), (hpke_bytes){place, sizeof place}, key->key);
}

static bool wrap(const chain_keeper *keeper, const chain *self, uint8_t wrapped[WRAPPED_SIZE]) {
    aead_key key;
    const bool done =
        RAND_bytes(wrapped, AEAD_NONCE_SIZE) == 1 && wrapping_key(keeper, self, wrapped, &key) &&
        aead_encrypt(keeper->suite, &key, (hpke_bytes){self->names, sizeof self->names},
                     (hpke_bytes){&self->secret, sizeof self->secret}, wrapped + AEAD_NONCE_SIZE);
    OPENSSL_cleanse(&key, sizeof key);
    return done || openssl_fail("wrap a chain");
}

static bool unwrap(const chain_keeper *keeper, chain *self, const uint8_t wrapped[WRAPPED_SIZE]) {
    aead_key key;
    const bool done =
        wrapping_key(keeper, self, wrapped, &key) &&
        aead_decrypt(keeper->suite, &key, (hpke_bytes){self->names, sizeof self->names},
                     (hpke_bytes){wrapped + AEAD_NONCE_SIZE, WRAPPED_SIZE - AEAD_NONCE_SIZE},
                     (uint8_t *)&self->secret);
    OPENSSL_cleanse(&key, sizeof key);
    return done;
}

/* Fills the window from this place to its end. */
static bool extend(const chain_keeper *keeper, chain *self, size_t from) {
    pqb_chain_step step;
    bool done = true;
    for (size_t i = from; done && i < PQB_CHAIN_WINDOW; i++) {
        done = chain_derive_step(keeper->suite, self->secret.beyond, &step) &&
               chain_name(keeper, step.pseudonym, self->names[i]);
        memcpy(self->secret.beyond, step.next, sizeof step.next);
    }
    OPENSSL_cleanse(&step, sizeof step);
    return done;
}

/* The last `spent` steps of its window are still to be made. */
static bool complete(fleet *self, const chain_keeper *keeper, fleet_device *device, chain *next,
                     size_t spent) {
    uint8_t *stored = device->report.chain;
    const bool done = extend(keeper, next, PQB_CHAIN_WINDOW - spent) &&
                      wrap(keeper, next, stored + sizeof(chain_names));
    memcpy(stored, next->names, sizeof(chain_names));
    OPENSSL_cleanse(next, sizeof *next);
    return done && pseudonyms_move(self, device, spent);
}

bool chain_begin(fleet *self, const chain_start *start, fleet_device *device,
                 const chain_basis *basis) {
    chain made = {.life = self->life, .secret.basis = *basis};
    memcpy(made.device, device->id, sizeof made.device);
    memcpy(made.secret.first, start->key, sizeof start->key);
    memcpy(made.secret.beyond, start->key, sizeof start->key);
    return complete(self, &start->keeper, device, &made, PQB_CHAIN_WINDOW);
}

/* Steps through the window, up to the one with this name. */
static bool seek(const chain_keeper *keeper, const uint8_t name[PQB_PSEUDONYM_SIZE],
                 chain_position *at, bool *found) {
    memcpy(at->step.next, at->chain.secret.first, sizeof at->step.next);
    for (at->index = 0; at->index < PQB_CHAIN_WINDOW; at->index++) {
        if (!chain_derive_step(keeper->suite, at->step.next, &at->step)) {
            return false;
        }
        if (memcmp(at->chain.names[at->index], name, PQB_PSEUDONYM_SIZE) == 0) {
            *found = true;
            break;
        }
    }
    return true;
}

bool chain_open(const chain_keeper *keeper, const stored_chain *stored, db_life life,
                const uint8_t name[PQB_PSEUDONYM_SIZE], chain_position *position, bool *found) {
    chain *opened = &position->chain;
    memcpy(opened->device, stored->device, sizeof opened->device);
    memcpy(opened->names, stored->bytes, sizeof opened->names);
    opened->life = life;
    *found = false;
    return stored->found == 0 || !unwrap(keeper, opened, stored->bytes + sizeof(chain_names)) ||
           seek(keeper, name, position, found);
}

bool chain_advance(fleet *self, const chain_keeper *keeper, fleet_device *device,
                   const chain_position *position, bool *fresh) {
    *fresh = memcmp(device->report.chain, position->chain.names, sizeof(chain_names)) == 0;
    if (!*fresh) {
        return true;
    }
    const size_t spent = position->index + 1;
    chain moved = position->chain;
    memcpy(moved.secret.first, position->step.next, sizeof moved.secret.first);
    memcpy(moved.names, position->chain.names + spent,
           (PQB_CHAIN_WINDOW - spent) * PQB_PSEUDONYM_SIZE);
    return complete(self, keeper, device, &moved, spent);
}
