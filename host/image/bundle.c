#include "host/image/bundle.h"

#include <inttypes.h>
#include <openssl/sha.h>
#include <string.h>

#include "host/image/keys/signer.h"
#include "host/image/padding.h"
#include "host/image/product_class.h"
#include "pqboot/try.h"

bool bundle_root_id(const EVP_PKEY *root, uint8_t id[PQB_ROOT_ID_SIZE]) {
    AUTO_BUFFER raw = {0};
    uint8_t digest[SHA256_DIGEST_LENGTH];
    if (!key_append_raw(root, &raw) || !hash_bytes("SHA256", raw.data, raw.size, digest)) {
        return false;
    }
    memcpy(id, digest, PQB_ROOT_ID_SIZE);
    return true;
}

static bool append_body(const key_set *keys, key_id root, const bundle_request *request,
                        buffer *body) {
    pqb_bundle_head head = {
        .magic = PQB_BUNDLE_MAGIC,
        .format_version = PQB_BUNDLE_VERSION,
        .root_set = (uint8_t)key_root_set(keys->key[root]),
        .hybrid_set = (uint8_t)key_hybrid_set(keys->key[KEY_HYBRID]),
        .epoch = request->epoch,
        .counter = request->counter,
        .policy = request->policy,
    };
    AUTO_BUFFER ed25519 = {0};
    if (!bundle_root_id(keys->key[root], head.root_id) ||
        !key_append_raw(keys->key[KEY_ED25519], &ed25519)) {
        return false;
    }
    memcpy(head.product_class, request->product_class, sizeof head.product_class);
    memcpy(head.ed25519_key, ed25519.data, sizeof head.ed25519_key);
    buffer_append(body, &head, sizeof head);
    return key_append_raw(keys->key[KEY_HYBRID], body) &&
           key_append_raw(keys->key[KEY_PQC], body) &&
           key_append_raw(keys->key[KEY_SERVER_MLKEM], body) &&
           key_append_raw(keys->key[KEY_SERVER_X25519], body);
}

bool bundle_make(const key_set *keys, const bundle_request *request, buffer *out) {
    const key_id root = request->spare ? KEY_ROOT_SPARE : KEY_ROOT;
    for (key_id id = 0; id < KEY_COUNT; id++) {
        if (keys->key[id] == NULL && (id == root || (1U << id & KEYS_ROOTS) == 0)) {
            return FAIL(ERROR_INPUT, "a bundle needs the key %s", key_name(id));
        }
    }
    if (request->epoch > PQB_MAX_EPOCH || !pqb_policy_valid(&request->policy)) {
        return FAIL(ERROR_INPUT, "no device would take a bundle with this epoch or policy");
    }
    AUTO_BUFFER bundle = {0};
    uint8_t digest[SHA512_DIGEST_LENGTH];
    const key_message message = {PQB_CONTEXT_BUNDLE, digest, sizeof digest};
    if (!append_body(keys, root, request, &bundle) ||
        !hash_bytes("SHA512", bundle.data, bundle.size, digest) ||
        !signer_sign(keys, root, &message, &bundle)) {
        return false;
    }
    buffer_append(out, bundle.data, bundle.size);
    return true;
}

bool bundle_wrap(span bundle, buffer *out) {
    const size_t protected_size = 2 * PQB_TLV_HEADER_SIZE + bundle.size;
    container_write_header(buffer_extend(out, 0, PQB_IMAGE_HEADER_SIZE), (pqb_version){0},
                           PQB_IMAGE_HEADER_SIZE, 0, protected_size);
    tlv_append_header(out, PQB_AREA_PROTECTED, protected_size);
    tlv_append(out, PQB_TLV_BUNDLE, bundle.data, bundle.size);
    uint8_t digest[SHA256_DIGEST_LENGTH];
    if (!hash_bytes("SHA256", out->data, out->size, digest)) {
        return false;
    }
    tlv_append_header(out, PQB_AREA_UNPROTECTED, 2 * PQB_TLV_HEADER_SIZE + sizeof digest);
    tlv_append(out, PQB_TLV_SHA256, digest, sizeof digest);
    return true;
}

pqb_err bundle_unwrap(const char *name, span file, span *bundle) {
    if (!container_has_magic(file)) {
        return REFUSE(PQB_ERR_BUNDLE_FORMAT, "%s: it is not a bundle; 'pqboot bundle' makes one",
                      name);
    }
    container parts;
    PQB_TRY(container_parse(name, file, ERROR_REFUSED, &parts));
    const pqb_source source = pqb_source_memory(file.data, (uint32_t)file.size);
    pqb_image image;
    if (pqb_image_peek(&source, &image) != PQB_OK || !pqb_image_is_bundle(&image)) {
        return REFUSE(PQB_ERR_BUNDLE_FORMAT, "%s: %s", name,
                      parts.payload.size > 0 ? "it is an image, not a bundle"
                                             : "the bundle's container is malformed");
    }
    if (!container_hash_matches(&parts)) {
        return REFUSE(PQB_ERR_IMAGE_DIGEST, "%s: the bundle does not match its SHA-256", name);
    }
    *bundle = (span){file.data + image.bundle_offset, image.bundle_size};
    return padding_check(name, parts.rest);
}

pqb_err bundle_open(const char *name, span bundle, pqb_bundle *opened) {
    const pqb_source source = pqb_source_memory(bundle.data, (uint32_t)bundle.size);
    const pqb_err result = pqb_bundle_open(opened, &source);
    if (result != PQB_OK) {
        return refuse(name, result);
    }
    return opened->bytes.size == bundle.size ? PQB_OK : refuse(name, PQB_ERR_BUNDLE_FORMAT);
}

key_id bundle_signer(const pqb_bundle *bundle, const key_set *roots) {
    for (key_id id = KEY_ROOT; id <= KEY_ROOT_SPARE; id++) {
        const EVP_PKEY *root = roots->key[id];
        uint8_t expected[PQB_ROOT_ID_SIZE];
        if (root != NULL && key_root_set(root) == bundle->head.root_set &&
            bundle_root_id(root, expected) &&
            memcmp(expected, bundle->head.root_id, sizeof expected) == 0) {
            return id;
        }
    }
    return KEY_COUNT;
}

static bool hash_body(const char *algorithm, const pqb_bundle *bundle, uint8_t *digest) {
    return hash_bytes(algorithm, bundle->bytes.mapped,
                      pqb_bundle_offset(&bundle->head, PQB_BUNDLE_SIGNATURE), digest);
}

pqb_err bundle_verify(const char *name, span bundle, const key_set *roots, pqb_bundle *opened) {
    PQB_TRY(bundle_open(name, bundle, opened));
    const key_id root = bundle_signer(opened, roots);
    if (root == KEY_COUNT) {
        return refuse(name, PQB_ERR_BUNDLE_ROOT);
    }
    uint8_t digest[SHA512_DIGEST_LENGTH];
    const key_message message = {PQB_CONTEXT_BUNDLE, digest, sizeof digest};
    const pqb_source signature = pqb_bundle_slice(opened, PQB_BUNDLE_SIGNATURE);
    if (!hash_body("SHA512", opened, digest) ||
        !key_verifies(roots->key[root], &message, signature.mapped, signature.size)) {
        return refuse(name, PQB_ERR_BUNDLE_SIGNATURE);
    }
    return PQB_OK;
}

bool bundle_digest(const pqb_bundle *bundle, uint8_t digest[32]) {
    return hash_body("SHA256", bundle, digest);
}

bool bundle_image_keys(const pqb_bundle *bundle, key_set *keys) {
    const pqb_bundle_head *head = &bundle->head;
    const pqb_source hybrid = pqb_bundle_slice(bundle, PQB_BUNDLE_HYBRID_KEY);
    const pqb_source pqc = pqb_bundle_slice(bundle, PQB_BUNDLE_PQC_KEY);
    EVP_PKEY **key = keys->key;
    key[KEY_ED25519] = key_from_raw(ALGORITHM_ED25519, head->ed25519_key, sizeof head->ed25519_key);
    key[KEY_HYBRID] = key_from_raw(hybrid_algorithm(head->hybrid_set), hybrid.mapped, hybrid.size);
    key[KEY_PQC] = key_from_raw(ALGORITHM_MLDSA_87, pqc.mapped, pqc.size);
    return key[KEY_ED25519] != NULL && key[KEY_HYBRID] != NULL && key[KEY_PQC] != NULL;
}

pqb_err bundle_allows(const char *name, const pqb_bundle *bundle,
                      const uint8_t product_class[PQB_CLASS_SIZE], uint32_t counter) {
    const pqb_bundle_head *head = &bundle->head;
    if (class_is_set(head->product_class) &&
        memcmp(head->product_class, product_class, PQB_CLASS_SIZE) != 0) {
        return REFUSE(PQB_ERR_IMAGE_CLASS, "%s: the image's class is %s, but the bundle's is %s",
                      name, class_name(product_class).text, class_name(head->product_class).text);
    }
    if (counter < head->counter) {
        return REFUSE(PQB_ERR_IMAGE_COUNTER,
                      "%s: the image's security counter is %" PRIu32
                      ", below the bundle's %" PRIu32,
                      name, counter, head->counter);
    }
    return PQB_OK;
}
