/* ML-DSA.Verify (FIPS 204, algorithms 3 and 8). Each row of w is hashed as soon as it is known, so
 * only (z, c) and one row are ever in memory. */
#include "lib/crypto/bytes.h"
#include "lib/crypto/mldsa_key.h"
#include "lib/crypto/mldsa_message.h"
#include "lib/crypto/mldsa_pack.h"
#include "lib/crypto/mldsa_round.h"
#include "lib/crypto/mldsa_sample.h"

/* The signature ends with the polynomials, so that z is unpacked over parts already read. */
enum {
    SIGNATURE_OFFSET = (offsetof(pqb_mldsa_memory, hash) - PQB_MLDSA_MAX_SIGNATURE_SIZE) / 4 * 4,
};

_Static_assert(SIGNATURE_OFFSET + (PQB_MLDSA_MAX_COLUMNS - 1) * 32 * 18 >=
                   PQB_MLDSA_MAX_COLUMNS * sizeof(pqb_mldsa_poly),
               "no polynomial of z reaches its own encoding");

typedef struct {
    const void *context;
    size_t context_size;
    const void *bytes;
    size_t size;
} signed_message;

uint8_t *pqb_mldsa_signature_buffer(pqb_mldsa_set set, pqb_mldsa_work *work) {
    (void)set;
    return (uint8_t *)work + SIGNATURE_OFFSET;
}

/* sigDecode, algorithm 27, and the bound on z. Fills `commitment` and `hints`, and `vector` with
 * the NTT of (z, c). */
static bool decode_signature(const pqb_mldsa_params *params, pqb_mldsa_memory *memory) {
    const uint8_t *next = (const uint8_t *)memory + SIGNATURE_OFFSET;
    pqb_copy(memory->commitment, next, params->commitment_size);
    next += params->commitment_size;

    for (uint32_t column = 0; column < params->columns; column++) {
        if (!pqb_mldsa_unpack_z(params, &memory->vector[column], next)) {
            return false;
        }
        next += pqb_mldsa_packed_size(params->z_bits);
    }
    pqb_copy(memory->hints, next, pqb_mldsa_hints_size(params));
    if (!pqb_mldsa_hints_are_valid(params, memory->hints)) {
        return false;
    }

    pqb_mldsa_sample_challenge(params, &memory->vector[params->columns], memory->commitment);
    for (uint32_t column = 0; column <= params->columns; column++) {
        pqb_mldsa_ntt(&memory->vector[column]);
    }
    return true;
}

/* Replaces tr in `digest` with mu. */
static void hash_message(pqb_shake_state *hash, uint8_t digest[PQB_MLDSA_MU_SIZE],
                         const signed_message *message) {
    pqb_mldsa_start_message(hash, digest, message->context, message->context_size);
    pqb_shake_update(hash, message->bytes, message->size);
    pqb_shake_final(hash);
    pqb_shake_squeeze(hash, digest, PQB_MLDSA_MU_SIZE);
}

/* Turns `product` into a row of w1, and adds its encoding to `hash`. */
static void hash_row(const pqb_mldsa_params *params, uint32_t row, pqb_mldsa_memory *memory) {
    pqb_mldsa_poly *w = &memory->product;
    pqb_mldsa_inverse_ntt(w);

    const uint32_t end = pqb_mldsa_hints_start(params, memory->hints, row + 1);
    for (uint32_t i = pqb_mldsa_hints_start(params, memory->hints, row); i < end; i++) {
        int32_t *coefficient = &w->at[memory->hints[i]];
        *coefficient = pqb_mldsa_use_hint(params, *coefficient);
    }

    uint8_t *encoded = (uint8_t *)&memory->scratch;
    pqb_mldsa_pack_high_bits(params, encoded, w);
    pqb_shake_update(&memory->hash, encoded, pqb_mldsa_packed_size(params->w1_bits));
}

static pqb_verdict verify(pqb_mldsa_set set, const pqb_mldsa_key_form *form, const pqb_source *key,
                          const signed_message *message, pqb_mldsa_work *work) {
    const pqb_mldsa_params *params = pqb_mldsa_find_params(set);
    pqb_mldsa_memory *memory = (pqb_mldsa_memory *)work;
    uint8_t *digest = (uint8_t *)&memory->product;
    if (params == NULL || message->context_size > PQB_MLDSA_MAX_CONTEXT_SIZE ||
        !decode_signature(params, memory) || !form->read_tr(params, key, digest, memory)) {
        return PQB_INVALID;
    }
    hash_message(&memory->hash, digest, message);

    pqb_shake256_init(&memory->hash);
    pqb_shake_update(&memory->hash, digest, PQB_MLDSA_MU_SIZE);
    volatile uint32_t rows_hashed = 0;
    for (uint32_t row = 0; row < params->rows; row++) {
        if (!form->multiply_row(params, key, row, memory)) {
            return PQB_INVALID;
        }
        hash_row(params, row, memory);
        rows_hashed++;
    }
    pqb_shake_final(&memory->hash);
    pqb_shake_squeeze(&memory->hash, digest, params->commitment_size);

    /* Anyone can sign for a part of the rows, so a loop that a glitch cut short must not count. */
    return rows_hashed == params->rows
               ? PQB_EQUAL_TWICE(digest, memory->commitment, params->commitment_size)
               : PQB_INVALID;
}

pqb_verdict pqb_mldsa_verify(pqb_mldsa_set set, const pqb_source *prepared_key, const void *context,
                             size_t context_size, const void *message, size_t message_size,
                             pqb_mldsa_work *work) {
    const signed_message whole = {context, context_size, message, message_size};
    return verify(set, &pqb_mldsa_prepared_form, prepared_key, &whole, work);
}

pqb_verdict pqb_mldsa_verify_streamed(pqb_mldsa_set set, const pqb_source *public_key,
                                      const void *context, size_t context_size, const void *message,
                                      size_t message_size, pqb_mldsa_work *work) {
    const signed_message whole = {context, context_size, message, message_size};
    return verify(set, &pqb_mldsa_streamed_form, public_key, &whole, work);
}
