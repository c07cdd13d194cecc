/* A job: one request, as the services keep it in their work area. It is wiped after each call. */
#ifndef PQB_LIB_ATTEST_JOB_H
#define PQB_LIB_ATTEST_JOB_H

#include "lib/attest/service.h"
#include "lib/crypto/hpke.h"
#include "lib/crypto/mldsa_sign.h"
#include "lib/crypto/sha256.h"
#include "lib/format/claims.h"
#include "lib/format/cose.h"
#include "lib/format/short.h"

enum {
    PQB_EVIDENCE_MAX = PQB_COSE_FRAMING + PQB_CLAIMS_MAX + PQB_MLDSA44_SIGNATURE_SIZE
};

/* What one draw of randomness comes from. See lib/attest/random.h. */
typedef struct {
    pqb_sequence counter;
    uint8_t seed[PQB_DERIVED_SIZE];
    uint32_t ratchet; /* pqb_ratchet_state */
} pqb_draw;

/* All the randomness of one answer. */
typedef struct {
    uint8_t signing[PQB_MLDSA44_RANDOM_SIZE];
    uint8_t encryption[PQB_HPKE_RANDOM_SIZE];
} pqb_randomness;

typedef struct {
    const pqb_service *service;
    pqb_store *store;
    pqb_device *device;
    uint32_t argument;
    uint32_t input_size;
    uint32_t answer_size;
    uint8_t input[PQB_RESPONSE_SIZE];
    uint8_t answer[PQB_CHECKIN_SIZE];

    uint8_t seed[PQB_MLDSA44_SEED_SIZE]; /* the signing key */
    pqb_draw draw;
    pqb_randomness random;
    union {
        struct { /* building the signing cache */
            pqb_writer writer;
            uint8_t public_key[PQB_MLDSA44_KEY_SIZE];
        };
        struct { /* making evidence */
            pqb_claims claims;
            uint8_t payload[PQB_CLAIMS_MAX];
            uint8_t signed_part[PQB_COSE_FRAMING + PQB_CLAIMS_MAX];
            uint8_t signature[PQB_MLDSA44_SIGNATURE_SIZE];
        };
        uint8_t server_key[PQB_SERVER_KEY_SIZE];
        uint8_t chain_key[PQB_CHAIN_KEY_SIZE];
    };
    union {
        pqb_mldsa44_work mldsa;
        pqb_hpke_work hpke;
        uint8_t block[PQB_BLOCK_SIZE];
    };
} pqb_job;
_Static_assert(sizeof(pqb_job) <= sizeof(pqb_service_work), "it must fit the work area");

/* Hands all of `source` to `absorb`, in pieces, through job->block unless it is mapped. */
pqb_err pqb_job_absorb(pqb_job *job, const pqb_source *source,
                       void (*absorb)(void *state, const void *bytes, size_t size), void *state);

/* The same, into a SHA-256 state. */
pqb_err pqb_job_hash(pqb_job *job, const pqb_source *source, pqb_sha256_state *hash);

#endif
