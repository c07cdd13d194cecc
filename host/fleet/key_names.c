#include "host/fleet/key_names.h"

#include <string.h>

#include "host/image/bundle.h"
#include "lib/crypto/bytes.h"

key_match key_name_compare(const uint8_t *a, const uint8_t *b, size_t size) {
    static const uint8_t unknown[KEY_HASH_SIZE];
    if (memcmp(a, unknown, size) == 0 || memcmp(b, unknown, size) == 0) {
        return KEYS_UNKNOWN;
    }
    return memcmp(a, b, size) == 0 ? KEYS_SAME : KEYS_DIFFERENT;
}

key_match image_keys_compare(const image_keys *a, const image_keys *b) {
    return key_name_compare(a->mldsa, b->mldsa, sizeof a->mldsa) == KEYS_DIFFERENT
               ? KEYS_DIFFERENT
               : key_name_compare(a->ed25519, b->ed25519, sizeof a->ed25519);
}

bool image_keys_are_known(const image_keys *keys) {
    return !pqb_all(keys->ed25519, 0, sizeof keys->ed25519);
}

bool image_keys_name(const key_set *keys, image_keys *names) {
    AUTO_BUFFER raw = {0};
    return key_hash(keys->key[KEY_ED25519], names->ed25519) &&
           key_append_raw(keys->key[KEY_HYBRID], &raw) &&
           key_append_raw(keys->key[KEY_PQC], &raw) &&
           hash_bytes("SHA256", raw.data, raw.size, names->mldsa);
}

bool bundle_keys_name(const pqb_bundle *bundle, key_names *names) {
    const pqb_source server = pqb_bundle_slice(bundle, PQB_BUNDLE_SERVER_KEY);
    AUTO_KEY_SET keys = {0};
    memcpy(names->root, bundle->head.root_id, sizeof names->root);
    return bundle_image_keys(bundle, &keys) && image_keys_name(&keys, &names->image) &&
           hash_bytes("SHA256", server.mapped, server.size, names->server);
}
