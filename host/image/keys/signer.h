/* Signing with a key of a set: with its private half, or through the set's signer command. */
#ifndef PQB_HOST_IMAGE_KEYS_SIGNER_H
#define PQB_HOST_IMAGE_KEYS_SIGNER_H

#include "host/image/keys/key_set.h"

/* Appends a signature, which has been verified against the public key. */
bool signer_sign(const key_set *keys, key_id id, const key_message *message, buffer *out);

#endif
