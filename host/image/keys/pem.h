/* Keys as PEM text: PKCS#8 for private ones, SubjectPublicKeyInfo for public ones. */
#ifndef PQB_HOST_IMAGE_KEYS_PEM_H
#define PQB_HOST_IMAGE_KEYS_PEM_H

#include "host/image/keys/key.h"

typedef enum {
    PEM_NOT_A_KEY,
    PEM_PUBLIC,
    PEM_PRIVATE,
    PEM_ENCRYPTED,
} pem_kind;

/* What the text says that it is. */
pem_kind pem_classify(const buffer *text);

/* Fails with NULL, naming `path`. Only PEM_ENCRYPTED needs a passphrase. */
EVP_PKEY *pem_decode(const char *path, const buffer *text, const buffer *passphrase);

bool pem_encode_public(const EVP_PKEY *key, buffer *out);

/* The key is encrypted unless `passphrase` is NULL. */
bool pem_encode_private(const EVP_PKEY *key, const buffer *passphrase, buffer *out);

#endif
