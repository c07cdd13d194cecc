/* The sender's side of HPKE in base mode (RFC 9180), with the KEM MLKEM768-X25519 (0x647a),
 * HKDF-SHA256 (0x0001) and ChaCha20-Poly1305 (0x0003). Constant-time in all secrets. The kernels
 * leave intermediate values on the stack, so clear it before other code can read it. */
#ifndef PQB_LIB_CRYPTO_HPKE_H
#define PQB_LIB_CRYPTO_HPKE_H

#include "lib/crypto/aead.h"
#include "lib/crypto/xwing.h"

enum {
    PQB_HPKE_KEY_SIZE = PQB_XWING_KEY_SIZE,
    PQB_HPKE_ENC_SIZE = PQB_XWING_CIPHERTEXT_SIZE,
    PQB_HPKE_RANDOM_SIZE = PQB_XWING_RANDOM_SIZE,
    PQB_HPKE_SECRET_SIZE = 32,
    PQB_HPKE_MAX_LABEL_SIZE = 64, /* of an export */
};

typedef pqb_xwing_work pqb_hpke_work;

/* Secret: wipe it after its last use. */
typedef struct {
    uint8_t key[PQB_AEAD_KEY_SIZE];
    uint8_t base_nonce[PQB_AEAD_NONCE_SIZE];
    uint8_t exporter_secret[PQB_HPKE_SECRET_SIZE];
    uint32_t sequence;
} pqb_hpke_context;

/* SetupBaseS (section 5.1.1). `random` must be secret, and never used again. False, with neither
 * output written, if pqb_xwing_encapsulate refuses the key. No secret is left in `work`. */
bool pqb_hpke_setup(pqb_hpke_context *context, uint8_t enc[PQB_HPKE_ENC_SIZE],
                    const pqb_source *key, const void *info, size_t info_size,
                    const uint8_t random[PQB_HPKE_RANDOM_SIZE], pqb_hpke_work *work);

/* Encrypts as in section 5.2, in place. The standard's ciphertext is `text` followed by `tag`.
 * False, with nothing written, after 2^32 - 1 messages. */
bool pqb_hpke_encrypt(pqb_hpke_context *context, const void *aad, size_t aad_size, uint8_t *text,
                      size_t size, uint8_t tag[PQB_AEAD_TAG_SIZE]);

/* Export (section 5.3), where `label` is exporter_context. False, with nothing written, if the
 * label is too long or `size` is over 255 * 32. */
bool pqb_hpke_export(const pqb_hpke_context *context, const void *label, size_t label_size,
                     uint8_t *out, size_t size);

#endif
