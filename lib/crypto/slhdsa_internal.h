/* The inside of SLH-DSA verification: the interface that NIST's internal vectors test, and the
 * SHA-2 hash functions of FIPS 205, section 11.2. */
#ifndef PQB_LIB_CRYPTO_SLHDSA_INTERNAL_H
#define PQB_LIB_CRYPTO_SLHDSA_INTERNAL_H

#include "lib/crypto/sha256.h"
#include "lib/crypto/sha512.h"
#include "lib/crypto/slhdsa.h"

enum {
    PQB_SLH_MESSAGE_PARTS = 3,
};

/* The message is its parts, one after another. Any may be empty. */
typedef struct {
    const void *data[PQB_SLH_MESSAGE_PARTS];
    size_t size[PQB_SLH_MESSAGE_PARTS];
} pqb_slh_message;

/* slh_verify_internal, algorithm 20. */
pqb_verdict pqb_slhdsa_verify_internal(pqb_slhdsa_set set, const uint8_t *public_key,
                                       const pqb_source *signature, const pqb_slh_message *message);

/* ADRSc, figure 18. Numbers are big-endian. */
typedef struct {
    uint8_t layer;
    uint8_t tree[8];
    uint8_t type;
    uint8_t key_pair[4];
    uint8_t height[4]; /* or the chain address */
    uint8_t index[4];  /* or the hash address */
} pqb_slh_address;

/* The hash functions work in place: `address` and `nodes` together are the block that is
 * compressed, and a result replaces the first node. H, T and H_msg use SHA-512 if n is over 16. */
typedef struct {
    uint32_t n;
    uint8_t skew[2]; /* aligns `nodes` */
    pqb_slh_address address;
    uint8_t nodes[PQB_SHA512_BLOCK - sizeof(pqb_slh_address)];
    uint32_t seeded256[8]; /* the hashes after the block that holds PK.seed */
    uint64_t seeded512[8];
    union {
        pqb_sha256_state sha256;
        pqb_sha512_state sha512;
    } sum; /* T or H_msg, while it is under way */
} pqb_slh_hasher;

/* `n` is 16 or 32. */
void pqb_slh_init(pqb_slh_hasher *hasher, uint32_t n, const uint8_t *public_key);

/* H_msg, of the randomizer R in the first node. Leaves 2n bytes of digest in `nodes`. */
void pqb_slh_hash_message(pqb_slh_hasher *hasher, const uint8_t *public_key,
                          const pqb_slh_message *message);

/* Applies F to the first node `steps` times, counting the last byte of the address up between. */
void pqb_slh_chain(pqb_slh_hasher *hasher, uint32_t steps);

/* H, of the first two nodes. */
void pqb_slh_join(pqb_slh_hasher *hasher);

/* T: begins with the current address, adds the first node each time, and ends with its result. */
void pqb_slh_sum_begin(pqb_slh_hasher *hasher);
void pqb_slh_sum_add(pqb_slh_hasher *hasher);
void pqb_slh_sum_end(pqb_slh_hasher *hasher);

#endif
