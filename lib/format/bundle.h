/* The bundle: the keys and policy that the root key vouches for. Its bytes are the head below, the
 * hybrid ML-DSA key, the ML-DSA-87 key and the server's key, which together are the body; then the
 * root key's SLH-DSA signature of SHA-512(body). SHA-256(body) is the bundle's digest. */
#ifndef PQB_LIB_FORMAT_BUNDLE_H
#define PQB_LIB_FORMAT_BUNDLE_H

#include "lib/crypto/ed25519.h"
#include "lib/crypto/mldsa.h"
#include "lib/crypto/slhdsa.h"
#include "lib/format/image.h"
#include "lib/format/policy.h"
#include "pqboot/port/port.h"

#define PQB_BUNDLE_MAGIC 0x42425150U /* "PQBB" */
#define PQB_CONTEXT_BUNDLE "pqboot/v1/bundle"
#define PQB_MAX_EPOCH 0x7FFFFFFFU

enum {
    PQB_BUNDLE_VERSION = 1,
    PQB_ROOT_ID_SIZE = 8,
    PQB_KEYS_DIGEST_SIZE = 64,
    /* MLKEM768-X25519: the ML-KEM-768 encapsulation key, then the X25519 key. */
    PQB_SERVER_KEY_SIZE = 1184 + 32,
};

/* It is used as it was read, so lib/format/in_place.c fixes its bytes. Bootloaders in the field
 * take no other version: what a bundle gains must travel beside it, in a TLV of its own. */
typedef struct {
    uint32_t magic;
    uint16_t format_version;
    uint8_t root_set;   /* pqb_slhdsa_set */
    uint8_t hybrid_set; /* pqb_mldsa_set: 44 or 65 */
    uint32_t epoch;
    uint32_t counter;                      /* the least that an image may have */
    uint8_t root_id[PQB_ROOT_ID_SIZE];     /* the start of SHA-256(raw root public key) */
    uint8_t product_class[PQB_CLASS_SIZE]; /* all zeros for none */
    uint8_t ed25519_key[PQB_ED25519_KEY_SIZE];
    pqb_policy policy;
} pqb_bundle_head;
_Static_assert(sizeof(pqb_bundle_head) == 168, "the bundle's head is a stored structure");

typedef struct {
    pqb_bundle_head head;
    pqb_source bytes; /* the whole bundle */
} pqb_bundle;

typedef enum {
    PQB_BUNDLE_HYBRID_KEY,
    PQB_BUNDLE_PQC_KEY,
    PQB_BUNDLE_SERVER_KEY,
    PQB_BUNDLE_SIGNATURE,
    PQB_BUNDLE_END,
} pqb_bundle_part;

/* Where a part starts. The body's size is the signature's offset. */
uint32_t pqb_bundle_offset(const pqb_bundle_head *head, pqb_bundle_part part);
pqb_source pqb_bundle_slice(const pqb_bundle *bundle, pqb_bundle_part part);

/* Reads and checks the head of the bundle at the start of `source`, but not the signature. */
pqb_err pqb_bundle_open(pqb_bundle *bundle, const pqb_source *source);

/* Checks the signature against the device's root keys. Gives the bundle's digest, and its rank: a
 * bundle is newer than another if its rank is higher. The rank is the epoch, with the top bit set
 * if the spare root key signed it. */
pqb_err pqb_bundle_verify(const pqb_bundle *bundle, const pqb_root_key roots[PQB_ROOT_COUNT],
                          uint8_t digest[32], uint32_t *rank);

/* Gives the bundle's digest and, from the same reading, a digest of its three image keys. */
pqb_err pqb_bundle_digest_keys(const pqb_bundle *bundle, uint8_t digest[32],
                               uint8_t keys[PQB_KEYS_DIGEST_SIZE]);

#endif
