/* The check-in and the download, as bytes. The device and the server both read this file.
 *
 * GET /nonce        32 bytes that mean nothing to the device.
 *
 * POST /checkin     version || enc || ciphertext. HPKE in base mode, with KEM 0x647a, HKDF-SHA256
 *                   and ChaCha20-Poly1305, PQB_CHECKIN_INFO as its info and the version byte as its
 *                   AAD. The plaintext is the token's length as a little-endian u16, the token,
 *                   and zeros. The token's nonce is the server's.
 *
 *   its response    nonce || ciphertext of a pqb_response, with no AAD, as in RFC 9458 section 4.4:
 *                     secret = Export(PQB_RESPONSE_LABEL, 32)
 *                     prk = HKDF-Extract(enc || nonce, secret)
 *                     HKDF-Expand(prk, "key", 32) and HKDF-Expand(prk, "nonce", 12)
 *                   A request that cannot be opened gets as many random bytes.
 *
 * POST /short       See lib/format/short.h.
 *
 * GET /blob/<hex>   A release, named by the SHA-256 of the blob. The release is cut into chunks,
 *                   each encrypted with ChaCha20-Poly1305 under the content key, with no AAD and
 *                   the nonce index || size of the release || blob version, as little-endian u32s.
 *                   The blob is all the tags, zeros up to a multiple of the chunk size, and then
 *                   all the ciphertexts. So a chunk is one CoAP block, and a flash sector whole
 *                   chunks.
 *
 * GET /b/<hex>      The same, named by the first PQB_BLOB_PREFIX_SIZE bytes of that name.
 */
#ifndef PQB_LIB_FORMAT_PROTOCOL_H
#define PQB_LIB_FORMAT_PROTOCOL_H

#include "pqboot/offer.h"

#define PQB_CHECKIN_INFO "pqboot/v1/checkin"
#define PQB_RESPONSE_LABEL "pqboot/v1/response"

enum {
    PQB_CHECKIN_VERSION = 1,
    PQB_CHECKIN_NONCE_SIZE = 32,
    PQB_CHECKIN_ENC_SIZE = 1120,
    PQB_CHECKIN_PLAIN_SIZE = 3200,
    PQB_TAG_SIZE = 16,
    PQB_CHECKIN_SIZE = 1 + PQB_CHECKIN_ENC_SIZE + PQB_CHECKIN_PLAIN_SIZE + PQB_TAG_SIZE,

    PQB_RESPONSE_NONCE_SIZE = 32,
    PQB_RESPONSE_PLAIN_SIZE = 128,
    PQB_RESPONSE_SIZE = PQB_RESPONSE_NONCE_SIZE + PQB_RESPONSE_PLAIN_SIZE + PQB_TAG_SIZE,
    PQB_THREAT_UNCHANGED = 0xFF,

    PQB_BLOB_VERSION = 1,
    PQB_BLOB_PREFIX_SIZE = 6, /* the most that keeps a request within 48 bytes */
    PQB_CHUNK_SIZE = 1024,
};

/* A response that is not `accepted` changes nothing, and the rest of it is ignored. */
typedef struct {
    uint8_t format_version; /* PQB_CHECKIN_VERSION */
    uint8_t accepted;
    uint8_t threat; /* replaces the stored level, unless it is PQB_THREAT_UNCHANGED */
    uint8_t chain;  /* 1 if the server has begun a chain for short check-ins */
    pqb_offer offer;
    uint8_t time[4]; /* with `chain`: the server's, in seconds since 1970 */
    uint8_t reserved[44];
} pqb_response;
_Static_assert(sizeof(pqb_response) == PQB_RESPONSE_PLAIN_SIZE, "the response has one size");

static inline uint32_t pqb_blob_chunks(uint32_t release_size) {
    return release_size / PQB_CHUNK_SIZE + (release_size % PQB_CHUNK_SIZE != 0);
}

/* Where the first chunk's ciphertext starts. */
static inline uint32_t pqb_blob_data_offset(uint32_t release_size) {
    return pqb_blob_chunks(pqb_blob_chunks(release_size) * PQB_TAG_SIZE) * PQB_CHUNK_SIZE;
}

#endif
