#include "host/fleet/chain.h"

#include <endian.h>
#include <openssl/rand.h>

#include "host/image/keys/key.h"

enum {
    WRAPPED_SIZE = AEAD_NONCE_SIZE + sizeof((chain *)NULL)->secret + AEAD_TAG_SIZE
};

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

static bool name_of(const chain_keeper *keeper, const uint8_t pseudonym[PQB_PSEUDONYM_SIZE],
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
               name_of(keeper, step.pseudonym, self->names[i]);
        memcpy(self->secret.beyond, step.next, sizeof step.next);
    }
    OPENSSL_cleanse(&step, sizeof step);
    return done;
}

_Static_assert(PQB_CHAIN_WINDOW == 8, "as in the statements");
#define JOINED(names) (*(uint8_t(*)[sizeof(chain_names)])(names))
#define ALL_NAMES(names)                                                                           \
    DB_BYTES((names)[0]), DB_BYTES((names)[1]), DB_BYTES((names)[2]), DB_BYTES((names)[3]),        \
        DB_BYTES((names)[4]), DB_BYTES((names)[5]), DB_BYTES((names)[6]), DB_BYTES((names)[7])

static bool forget_names(fleet *self, const uint8_t device[PQB_DEVICE_ID_SIZE]) {
    chain_names names;
    int64_t rows = 0;
    return DB_RUN(self->db, "SELECT names FROM chains WHERE id = $1",
                  DB_IN({.bytes = device, .size = PQB_DEVICE_ID_SIZE}),
                  DB_OUT(DB_TO_BYTES(JOINED(names))), .rows = &rows) &&
           (rows == 0 ||
            DB_RUN(self->db,
                   "DELETE FROM pseudonyms WHERE name IN ($1, $2, $3, $4, $5, $6, $7, $8)",
                   DB_IN(ALL_NAMES(names))));
}

bool chain_begin(fleet *self, const chain_start *start, const uint8_t device[PQB_DEVICE_ID_SIZE],
                 const chain_basis *basis) {
    chain made = {.secret.basis = *basis};
    uint8_t wrapped[WRAPPED_SIZE];
    memcpy(made.device, device, sizeof made.device);
    memcpy(made.secret.first, start->key, sizeof start->key);
    memcpy(made.secret.beyond, start->key, sizeof start->key);
    const bool done =
        db_get_life(self->db, &made.life) && extend(&start->keeper, &made, 0) &&
        wrap(&start->keeper, &made, wrapped) && forget_names(self, device) &&
        DB_RUN(self->db,
               "INSERT INTO chains VALUES ($1, $2, $3) ON CONFLICT (id) "
               "DO UPDATE SET names = excluded.names, wrapped = excluded.wrapped",
               DB_IN(DB_BYTES(made.device), DB_BYTES(JOINED(made.names)), DB_BYTES(wrapped))) &&
        DB_RUN(self->db,
               "INSERT INTO pseudonyms VALUES ($2, $1), ($3, $1), ($4, $1), ($5, $1), ($6, $1), "
               "($7, $1), ($8, $1), ($9, $1)",
               DB_IN(DB_BYTES(made.device), ALL_NAMES(made.names)));
    OPENSSL_cleanse(&made, sizeof made);
    return done;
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

bool chain_find(fleet *self, const chain_keeper *keeper,
                const uint8_t pseudonym[PQB_PSEUDONYM_SIZE], chain_position *position,
                bool *found) {
    chain *stored = &position->chain;
    uint8_t name[PQB_PSEUDONYM_SIZE];
    uint8_t wrapped[WRAPPED_SIZE];
    int64_t rows = 0;
    *found = false;
    return name_of(keeper, pseudonym, name) &&
           DB_RUN(self->db,
                  "SELECT id, names, wrapped FROM pseudonyms JOIN chains ON id = device "
                  "WHERE name = $1",
                  DB_IN(DB_BYTES(name)),
                  DB_OUT(DB_TO_BYTES(stored->device), DB_TO_BYTES(JOINED(stored->names)),
                         DB_TO_BYTES(wrapped)),
                  .rows = &rows) &&
           (rows == 0 ||
            (db_get_life(self->db, &stored->life) &&
             (!unwrap(keeper, stored, wrapped) || seek(keeper, name, position, found))));
}

bool chain_advance(fleet *self, const chain_keeper *keeper, const chain_position *position,
                   bool *fresh) {
    const chain *old = &position->chain;
    const size_t spent = position->index + 1;
    const size_t kept = PQB_CHAIN_WINDOW - spent;
    chain moved = *old;
    uint8_t wrapped[WRAPPED_SIZE];
    int64_t rows = 0;
    memcpy(moved.secret.first, position->step.next, sizeof moved.secret.first);
    memcpy(moved.names, old->names + spent, kept * PQB_PSEUDONYM_SIZE);
    bool done =
        extend(keeper, &moved, kept) && wrap(keeper, &moved, wrapped) &&
        DB_RUN(self->db, "UPDATE chains SET names = $3, wrapped = $4 WHERE id = $1 AND names = $2",
               DB_IN(DB_BYTES(old->device), DB_BYTES(JOINED(old->names)),
                     DB_BYTES(JOINED(moved.names)), DB_BYTES(wrapped)),
               .rows = &rows);
    *fresh = done && rows == 1;
    for (size_t i = 0; done && *fresh && i < spent; i++) {
        done = DB_RUN(self->db, "UPDATE pseudonyms SET name = $2 WHERE name = $1",
                      DB_IN(DB_BYTES(old->names[i]), DB_BYTES(moved.names[kept + i])));
    }
    OPENSSL_cleanse(&moved, sizeof moved);
    return done;
}
