/* Inputs for the benchmark, with OpenSSL's answers to them. */
#ifndef PQB_HOST_LAB_BENCH_SAMPLE_H
#define PQB_HOST_LAB_BENCH_SAMPLE_H

#include <stdbool.h>

#include "bench/protocol.h"
#include "host/base/buffer.h"

/* Start with {0}. */
typedef struct {
    buffer seed; /* of a private key */
    buffer key;  /* a public key or a MAC's key; empty for a hash */
    buffer message;
    buffer answer; /* the signature, tag or digest; for encryption, see bench_algorithm */
} bench_sample;

/* Derives the key and a message of `message_size` bytes from `seed`, and computes the answer.
 * Signing is deterministic, with an empty context. */
bool sample_make(bench_algorithm algorithm, uint64_t seed, size_t message_size,
                 bench_sample *sample);
void sample_free(bench_sample *sample);

#endif
