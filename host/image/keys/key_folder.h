/* A folder of keys: NAME.pem holds a private key, and NAME.pub.pem its public half. */
#ifndef PQB_HOST_IMAGE_KEYS_KEY_FOLDER_H
#define PQB_HOST_IMAGE_KEYS_KEY_FOLDER_H

#include "host/image/keys/key_set.h"

/* Is asked for the passphrase of an encrypted key, at most once in a call. With {0} there is none.
 */
typedef struct {
    bool (*get)(const void *context, const char *key_path, buffer *out);
    const void *context;
} passphrase_source;

/* Loads the public keys of `mask` into the set. With KEYS_ROOTS, the spare may be absent. */
bool key_folder_load(const char *folder, unsigned mask, key_set *keys);

/* Loads the private keys of `mask`. Each must match its public file, if there is one, and any key
 * that the set already has in its place. */
bool key_folder_load_private(const char *folder, unsigned mask, passphrase_source source,
                             key_set *keys);

/* Loads what signing with the keys of `mask` takes: the private keys or, if there is a `signer`
 * command, only the public ones. */
bool key_folder_load_signing(const char *folder, unsigned mask, passphrase_source source,
                             const char *signer, key_set *keys);

/* Whether the folder has this public key. */
bool key_folder_has(const char *folder, key_id id);

/* Refuses a folder that has any key file. */
bool key_folder_is_unused(const char *folder);

/* Writes every key of the set, or none, to an unused folder, which is made if it is missing.
 * Private keys are encrypted unless `passphrase` is NULL. */
bool key_folder_save(const char *folder, const key_set *keys, const buffer *passphrase);

#endif
