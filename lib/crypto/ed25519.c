/* A signature (R, S) is valid if R is the encoding of S B - k A, where k = SHA-512(R, A, message)
 * mod L. Comparing encodings refuses every R that is not canonical or not on the curve.
 *
 * A prepared key is a header, the comb table of B, and the comb table of -A. Its words are in the
 * processor's byte order. */
#include "lib/crypto/ed25519.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/edwards25519_comb.h"
#include "lib/crypto/edwards25519_window.h"
#include "lib/crypto/sha512.h"

enum {
    PREPARED_FORMAT = 0x01444551, /* "QED", then version 1 */
    TABLES_SIZE = 2 * PQB_COMB_TABLE_SIZE,
};

typedef struct {
    uint32_t format;
    uint8_t public_key[PQB_ED25519_KEY_SIZE];
} prepared_header;

_Static_assert(sizeof(prepared_header) + TABLES_SIZE == PQB_ED25519_PREPARED_SIZE,
               "the prepared size is what prepare writes");
_Static_assert(sizeof(pqb_comb_work) == sizeof(pqb_ed25519_work), "room to prepare");
_Static_assert(2 * sizeof(pqb_window_term) <= sizeof(pqb_ed25519_work), "room to verify");

/* Gives -A. False for a refused key. */
static bool load_negated_key(pqb_point *out, const uint8_t public_key[PQB_ED25519_KEY_SIZE]) {
    if (!pqb_point_decode(out, public_key) || pqb_point_has_small_order(out)) {
        return false;
    }
    pqb_point_negate(out);
    return true;
}

/* Gives S and k. False if S is L or more. */
static bool load_scalars(pqb_scalar out[2], const uint8_t public_key[PQB_ED25519_KEY_SIZE],
                         const uint8_t signature[PQB_ED25519_SIGNATURE_SIZE], const void *message,
                         size_t message_size) {
    pqb_sha512_state state;
    uint8_t digest[PQB_SHA512_SIZE];
    pqb_sha512_init(&state);
    pqb_sha512_update(&state, signature, PQB_POINT_SIZE);
    pqb_sha512_update(&state, public_key, PQB_ED25519_KEY_SIZE);
    pqb_sha512_update(&state, message, message_size);
    pqb_sha512_final(&state, digest);
    pqb_scalar_reduce_vartime(&out[1], digest);
    return pqb_scalar_load_vartime(&out[0], signature + PQB_POINT_SIZE);
}

/* Damaged tables lead off the curve, and there an attacker may know the result: erased ones give
 * the same for every signature. Such a result has no encoding. */
static pqb_verdict matches_r(const pqb_point *point, const uint8_t r[PQB_POINT_SIZE]) {
    uint8_t encoded[PQB_POINT_SIZE];
    encoded[0] = (uint8_t)~r[0]; /* should the encoding be skipped, the stack may still hold R */
    return pqb_point_encode(encoded, point) ? PQB_EQUAL_TWICE(encoded, r, sizeof encoded)
                                            : PQB_INVALID;
}

bool pqb_ed25519_prepare(const uint8_t public_key[PQB_ED25519_KEY_SIZE], const pqb_sink *out,
                         pqb_ed25519_work *work) {
    pqb_comb_work *comb_work = (pqb_comb_work *)work;
    prepared_header header;
    header.format = PREPARED_FORMAT;
    pqb_copy(header.public_key, public_key, sizeof header.public_key);
    pqb_point base;
    pqb_point key;
    pqb_point_base(&base);
    return load_negated_key(&key, header.public_key) &&
           out->write(out->context, &header, sizeof header) &&
           pqb_comb_write_table(&base, out, comb_work) &&
           pqb_comb_write_table(&key, out, comb_work);
}

pqb_verdict pqb_ed25519_verify(const pqb_source *prepared_key,
                               const uint8_t signature[PQB_ED25519_SIGNATURE_SIZE],
                               const void *message, size_t message_size) {
    /* Empty, so that every read fails, if the prepared key is too short. */
    const pqb_source tables = pqb_source_slice(prepared_key, sizeof(prepared_header), TABLES_SIZE);
    prepared_header header;
    pqb_scalar scalars[2];
    pqb_point point;
    if (!pqb_source_read(prepared_key, 0, &header, sizeof header) ||
        header.format != PREPARED_FORMAT ||
        !load_scalars(scalars, header.public_key, signature, message, message_size) ||
        !pqb_comb_multiply(&point, &tables, scalars)) {
        return PQB_INVALID;
    }
    return matches_r(&point, signature);
}

pqb_verdict pqb_ed25519_verify_streamed(const uint8_t public_key[PQB_ED25519_KEY_SIZE],
                                        const uint8_t signature[PQB_ED25519_SIGNATURE_SIZE],
                                        const void *message, size_t message_size,
                                        pqb_ed25519_work *work) {
    pqb_window_term *terms = (pqb_window_term *)work;
    pqb_scalar scalars[2];
    pqb_point point;
    if (!load_scalars(scalars, public_key, signature, message, message_size) ||
        !load_negated_key(&point, public_key)) {
        return PQB_INVALID;
    }
    pqb_window_set_term(&terms[1], &point, &scalars[1]);
    pqb_point_base(&point);
    pqb_window_set_term(&terms[0], &point, &scalars[0]);
    pqb_window_multiply(&point, terms);
    return matches_r(&point, signature);
}
