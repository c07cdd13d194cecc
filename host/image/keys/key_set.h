/* A product's keys, in memory. host/image/keys/key_folder.h loads and saves them. */
#ifndef PQB_HOST_IMAGE_KEYS_KEY_SET_H
#define PQB_HOST_IMAGE_KEYS_KEY_SET_H

#include "host/image/keys/key.h"
#include "lib/crypto/mldsa.h"
#include "lib/crypto/slhdsa.h"
#include "pqboot/port/port.h"

typedef enum {
    KEY_ROOT,
    KEY_ROOT_SPARE,
    KEY_ED25519,
    KEY_HYBRID,
    KEY_PQC,
    KEY_SERVER_MLKEM,
    KEY_SERVER_X25519,
    KEY_COUNT,
} key_id;

/* Groups of keys, as masks of 1 << key_id. */
enum {
    KEYS_ROOT = 1 << KEY_ROOT,
    KEYS_SPARE = 1 << KEY_ROOT_SPARE,
    KEYS_ROOTS = KEYS_ROOT | KEYS_SPARE,
    KEYS_IMAGE = 1 << KEY_ED25519 | 1 << KEY_HYBRID | 1 << KEY_PQC,
    KEYS_SERVER = 1 << KEY_SERVER_MLKEM | 1 << KEY_SERVER_X25519,
};

/* Start with {0}, as in `AUTO_KEY_SET keys = {0};` */
typedef struct {
    EVP_PKEY *key[KEY_COUNT]; /* NULL where absent */
    unsigned private_keys;    /* the mask of those that have their private half */
    const char *signer;       /* a shell command that signs in place of private keys, or NULL */
} key_set;

void key_set_free(key_set *keys);
#define AUTO_KEY_SET __attribute__((cleanup(key_set_free))) key_set

/* The key's file name without ".pem", such as "mldsa-hybrid". */
const char *key_name(key_id id);

/* The algorithm for a bundle's `root_set` or `hybrid_set`; NULL if there is none. */
const char *root_algorithm(unsigned set);
const char *hybrid_algorithm(unsigned set);

/* The parameter set of a root key, and of the hybrid key. */
pqb_slhdsa_set key_root_set(const EVP_PKEY *key);
pqb_mldsa_set key_hybrid_set(const EVP_PKEY *key);

/* Refuses a key that is unusable, or whose algorithm does not suit its place, naming `path`. */
bool key_suits(key_id id, const EVP_PKEY *key, const char *path);

/* Generates the keys of `mask`. The usual sets are PQB_SLHDSA_256S and PQB_MLDSA_44. */
bool key_set_generate(key_set *keys, unsigned mask, pqb_slhdsa_set root, pqb_mldsa_set hybrid);

/* The root key and the spare, as a device holds them. One that is absent is all zeros. */
bool key_set_roots(const key_set *keys, pqb_root_key roots[PQB_ROOT_COUNT]);

#endif
