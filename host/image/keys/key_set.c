#include "host/image/keys/key_set.h"

#include <string.h>

#include "host/base/error.h"

static const struct {
    const char *name;
    const char *algorithm;
    const char *alternative;
} roles[KEY_COUNT] = {
    [KEY_ROOT] = {"root", ALGORITHM_ROOT_256S, ALGORITHM_ROOT_128S},
    [KEY_ROOT_SPARE] = {"root-spare", ALGORITHM_ROOT_256S, ALGORITHM_ROOT_128S},
    [KEY_ED25519] = {"ed25519", ALGORITHM_ED25519, NULL},
    [KEY_HYBRID] = {"mldsa-hybrid", ALGORITHM_MLDSA_44, ALGORITHM_MLDSA_65},
    [KEY_PQC] = {"mldsa-pqc", ALGORITHM_MLDSA_87, NULL},
    [KEY_SERVER_MLKEM] = {"server-mlkem", ALGORITHM_MLKEM, NULL},
    [KEY_SERVER_X25519] = {"server-x25519", ALGORITHM_X25519, NULL},
};

void key_set_free(key_set *keys) {
    for (key_id id = 0; id < KEY_COUNT; id++) {
        key_free(&keys->key[id]);
    }
    *keys = (key_set){0};
}

const char *key_name(key_id id) {
    return roles[id].name;
}

const char *root_algorithm(unsigned set) {
    if (set == PQB_SLHDSA_128S) {
        return ALGORITHM_ROOT_128S;
    }
    return set == PQB_SLHDSA_256S ? ALGORITHM_ROOT_256S : NULL;
}

const char *hybrid_algorithm(unsigned set) {
    if (set == PQB_MLDSA_44) {
        return ALGORITHM_MLDSA_44;
    }
    return set == PQB_MLDSA_65 ? ALGORITHM_MLDSA_65 : NULL;
}

pqb_slhdsa_set key_root_set(const EVP_PKEY *key) {
    return EVP_PKEY_is_a(key, ALGORITHM_ROOT_128S) ? PQB_SLHDSA_128S : PQB_SLHDSA_256S;
}

pqb_mldsa_set key_hybrid_set(const EVP_PKEY *key) {
    return EVP_PKEY_is_a(key, ALGORITHM_MLDSA_65) ? PQB_MLDSA_65 : PQB_MLDSA_44;
}

bool key_suits(key_id id, const EVP_PKEY *key, const char *path) {
    const char *other = roles[id].alternative;
    if (!EVP_PKEY_is_a(key, roles[id].algorithm) && (other == NULL || !EVP_PKEY_is_a(key, other))) {
        return FAIL(ERROR_INPUT, "%s: the key is %s, but must be %s%s%s", path, key_algorithm(key),
                    roles[id].algorithm, other != NULL ? " or " : "", other != NULL ? other : "");
    }
    return key_is_usable(key) ||
           FAIL(ERROR_INPUT,
                "%s: devices refuse this key, since it is not a valid point or has small order",
                path);
}

bool key_set_generate(key_set *keys, unsigned mask, pqb_slhdsa_set root, pqb_mldsa_set hybrid) {
    for (key_id id = 0; id < KEY_COUNT; id++) {
        const unsigned bit = 1U << id;
        if ((mask & bit) == 0) {
            continue;
        }
        const char *algorithm = id == KEY_HYBRID ? hybrid_algorithm(hybrid) : roles[id].algorithm;
        key_free(&keys->key[id]);
        keys->key[id] = key_generate((bit & KEYS_ROOTS) != 0 ? root_algorithm(root) : algorithm);
        if (keys->key[id] == NULL) {
            return false;
        }
        keys->private_keys |= bit;
    }
    return true;
}

bool key_set_roots(const key_set *keys, pqb_root_key roots[PQB_ROOT_COUNT]) {
    memset(roots, 0, PQB_ROOT_COUNT * sizeof *roots);
    for (size_t i = 0; i < PQB_ROOT_COUNT; i++) {
        const EVP_PKEY *key = keys->key[KEY_ROOT + i];
        size_t size = sizeof roots[i].key;
        if (key == NULL) {
            continue;
        }
        if (EVP_PKEY_get_raw_public_key(key, roots[i].key, &size) != 1) {
            return openssl_fail("export a root key");
        }
        roots[i].set = (uint8_t)key_root_set(key);
    }
    return true;
}
