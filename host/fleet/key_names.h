/* Public keys by their hashes, which is all that a fleet needs to tell which bundle admits which
 * image. A name is zeros if it is not known. */
#ifndef PQB_HOST_FLEET_KEY_NAMES_H
#define PQB_HOST_FLEET_KEY_NAMES_H

#include "host/image/keys/key_set.h"
#include "lib/format/bundle.h"

typedef struct {
    uint8_t ed25519[KEY_HASH_SIZE]; /* an image's KEYHASH */
    uint8_t mldsa[KEY_HASH_SIZE];   /* of both keys */
} image_keys;

typedef struct {
    image_keys image;
    uint8_t server[KEY_HASH_SIZE]; /* see server_keys.h */
    uint8_t root[PQB_ROOT_ID_SIZE];
} key_names;

typedef enum {
    KEYS_UNKNOWN,
    KEYS_SAME,
    KEYS_DIFFERENT,
} key_match;

key_match key_name_compare(const uint8_t *a, const uint8_t *b, size_t size);

/* An image shows only its Ed25519 key, so that alone decides if it is all that is known. */
key_match image_keys_compare(const image_keys *a, const image_keys *b);
bool image_keys_are_known(const image_keys *keys);

bool image_keys_name(const key_set *keys, image_keys *names);
bool bundle_keys_name(const pqb_bundle *bundle, key_names *names);

#endif
