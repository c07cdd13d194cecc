/* What `pqboot bench` and its firmware exchange: a file of jobs in, a file of reports out. Both are
 * these structures as they lie in memory, little-endian. */
#ifndef PQB_BENCH_PROTOCOL_H
#define PQB_BENCH_PROTOCOL_H

#include <stdint.h>

#define BENCH_JOBS_FILE "jobs"
#define BENCH_REPORTS_FILE "reports"

enum {
    BENCH_PROTOCOL_VERSION = 3,
    BENCH_BULK_SIZE = 65536, /* also the most that any part of a job holds */
};

typedef enum {
    BENCH_SHA256,
    BENCH_SHA512,
    BENCH_SHAKE128,
    BENCH_SHAKE256,
    BENCH_POLY1305,
    BENCH_HMAC,
    BENCH_ED25519, /* the signatures start here */
    BENCH_MLDSA44,
    BENCH_MLDSA65,
    BENCH_MLDSA87,
    BENCH_SLHDSA128S,
    BENCH_SLHDSA256S,
    /* Encryption starts here. Each has its key; its message; its answer. */
    BENCH_CHACHA20, /* key and nonce; plaintext; ciphertext */
    BENCH_X25519,   /* u; scalar; shared secret */
    BENCH_MLKEM768, /* public key; randomness; ciphertext and secret */
    BENCH_HPKE,     /* public key and randomness; plaintext; ciphertext, tag and enc */
    BENCH_ALGORITHMS,
} bench_algorithm;

typedef enum {
    BENCH_DIRECT,   /* hash, encrypt, or verify straight from the public key */
    BENCH_PREPARE,  /* expand the key */
    BENCH_PREPARED, /* verify with the expanded key */
    BENCH_KEYGEN,   /* ML-DSA-44 only: the key is a seed, and the answer its public key */
    BENCH_SIGN,     /* the same, but the answer is its deterministic signature */
} bench_step;

/* The key, the message and the answer (a digest, tag or signature) follow it. */
typedef struct {
    uint32_t version;
    uint32_t algorithm;
    uint32_t step;
    uint32_t key_size;
    uint32_t message_size;
    uint32_t answer_size;
} bench_job;

typedef struct {
    uint32_t verdict; /* PQB_VALID if the answer was reproduced or accepted */
    uint32_t instructions;
    uint32_t stack;
    uint32_t work;
    uint32_t tables;
} bench_report;

#endif
