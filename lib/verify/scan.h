/* One pass over an image, with any set of checks. */
#ifndef PQB_LIB_VERIFY_SCAN_H
#define PQB_LIB_VERIFY_SCAN_H

#include "lib/store/bundles.h"
#include "lib/store/ticket.h"

enum {
    PQB_CHECK_SEAL = 1 << 0,    /* Poly1305 of the prefix */
    PQB_CHECK_ED25519 = 1 << 1, /* SHA-256 of the prefix and the signatures */
    PQB_CHECK_HYBRID = 1 << 2,  /* SHA-256 of the prefix; only together with PQB_CHECK_ED25519 */
    PQB_CHECK_PQC = 1 << 3,     /* SHA-512 of the prefix */
    PQB_CHECK_ALL = 15,
};

typedef struct {
    /* What to scan, and how. */
    pqb_source slot;
    pqb_keys keys;
    const uint8_t *claimed_sha256; /* for the seal's key */
    pqb_wake_program *wake;        /* takes what is found of a wake program */
    unsigned checks;
    bool prepared; /* use the prepared keys, which must be this bundle's */
    bool in_place; /* hash mapped flash where it lies, not from a copy */

    /* What was found. Whatever `checks` did not ask for is zero, which is PQB_INVALID. */
    pqb_image image;
    pqb_image_record found;
    pqb_verdict digest; /* the SHA256 TLV is right */
    pqb_verdict key;    /* the KEYHASH TLV names the bundle's key */
    pqb_verdict ed25519;
    pqb_verdict hybrid;
    pqb_verdict pqc;
} pqb_scan;

/* Fails only for an image that cannot be parsed. Judging the findings is the caller's job. */
pqb_err pqb_scan_image(pqb_scan *scan);

#endif
