#include "host/image/sign.h"

#include <inttypes.h>
#include <openssl/sha.h>

#include "host/image/bundle.h"
#include "host/image/keys/signer.h"
#include "host/image/product_class.h"
#include "lib/crypto/bytes.h"

uint32_t counter_of_version(pqb_version version) {
    return (uint32_t)version.major << 24 | (uint32_t)version.minor << 16 | version.revision;
}

/* The protected TLVs that come before the signatures. */
static void append_claims(const sign_request *request, buffer *out) {
    uint8_t counter[4];
    pqb_store_le32(counter, request->counter);
    tlv_append(out, PQB_TLV_COUNTER, counter, sizeof counter);
    if (class_is_set(request->product_class)) {
        tlv_append(out, PQB_TLV_CLASS, request->product_class, PQB_CLASS_SIZE);
    }
    buffer_append(out, request->other_tlvs.data, request->other_tlvs.size);
    if (request->bundle.size > 0) {
        tlv_append(out, PQB_TLV_BUNDLE, request->bundle.data, request->bundle.size);
    }
}

static size_t protected_size(const key_set *keys, const sign_request *request) {
    AUTO_BUFFER claims = {0};
    append_claims(request, &claims);
    return claims.size + 3 * PQB_TLV_HEADER_SIZE + key_signature_size(keys->key[KEY_HYBRID]) +
           key_signature_size(keys->key[KEY_PQC]);
}

size_t image_signed_size(const key_set *keys, const sign_request *request) {
    return request->header_size + request->payload.size + protected_size(keys, request) +
           PQB_IMAGE_TAIL_SIZE;
}

static bool check_bundle(const char *name, const key_set *keys, const sign_request *request) {
    pqb_bundle bundle;
    AUTO_KEY_SET listed = {0};
    if (bundle_open(name, request->bundle, &bundle) != PQB_OK ||
        !bundle_image_keys(&bundle, &listed)) {
        return false;
    }
    for (key_id id = KEY_ED25519; id <= KEY_PQC; id++) {
        if (EVP_PKEY_eq(listed.key[id], keys->key[id]) != 1) {
            return FAIL(ERROR_REFUSED,
                        "%s: the bundle would not admit the image: it lists another %s key", name,
                        key_name(id));
        }
    }
    return bundle_allows(name, &bundle, request->product_class, request->counter) == PQB_OK;
}

static bool check_request(const char *name, const key_set *keys, const sign_request *request) {
    const uint32_t header_size = request->header_size;
    if (header_size < PQB_IMAGE_HEADER_SIZE || header_size > UINT16_MAX || header_size % 4 != 0) {
        return FAIL(ERROR_INPUT,
                    "%s: the header size is %" PRIu32 ", not a multiple of 4 from 32 to 65532",
                    name, header_size);
    }
    if (request->payload.size == 0) {
        return FAIL(ERROR_INPUT, "%s: the payload is empty, so there is nothing to sign", name);
    }
    if (image_signed_size(keys, request) > CONTAINER_MAX_FILE) {
        return FAIL(ERROR_INPUT, "%s: the image would be larger than the limit of %d bytes", name,
                    CONTAINER_MAX_FILE);
    }
    if (protected_size(keys, request) > CONTAINER_MAX_AREA) {
        return FAIL(ERROR_INPUT, "%s: the protected TLVs would take %zu bytes, and only %d fit",
                    name, protected_size(keys, request), CONTAINER_MAX_AREA);
    }
    return request->bundle.size == 0 || check_bundle(name, keys, request);
}

static void append_prefix(const key_set *keys, const sign_request *request, buffer *out) {
    const size_t area_size = protected_size(keys, request);
    if (request->header_space != NULL) {
        buffer_append(out, request->header_space, request->header_size);
    } else {
        buffer_extend(out, 0xFF, request->header_size);
    }
    container_write_header(out->data, request->version, request->header_size, request->payload.size,
                           area_size);
    pqb_store_le32(out->data + PQB_IMAGE_AT_LOAD_ADDRESS, request->load_address);
    buffer_append(out, request->payload.data, request->payload.size);
    tlv_append_header(out, PQB_AREA_PROTECTED, area_size);
    append_claims(request, out);
}

/* TLVs that were carried over from another image may be ones that the device's parser refuses. */
static bool check_prefix(const char *name, const buffer *prefix) {
    AUTO_BUFFER trial = {0};
    buffer_append(&trial, prefix->data, prefix->size);
    tlv_append_header(&trial, PQB_TLV_HYBRID, 0);
    buffer_extend(&trial, 0, CONTAINER_MAX_AREA);
    const pqb_source source = pqb_source_memory(trial.data, (uint32_t)trial.size);
    pqb_image image;
    return (pqb_image_peek(&source, &image) == PQB_OK && image.prefix_size == prefix->size) ||
           FAIL(ERROR_INPUT,
                "%s: it has a protected TLV that a device would refuse, such as an empty one of "
                "type 0",
                name);
}

static bool append_signature(const key_set *keys, key_id id, uint16_t type,
                             const key_message *message, buffer *out) {
    tlv_append_header(out, type, key_signature_size(keys->key[id]));
    return signer_sign(keys, id, message, out);
}

static bool append_post_quantum(const key_set *keys, buffer *out) {
    uint8_t sha256[SHA256_DIGEST_LENGTH];
    uint8_t sha512[SHA512_DIGEST_LENGTH];
    const key_message hybrid = {PQB_CONTEXT_HYBRID, sha256, sizeof sha256};
    const key_message pqc = {PQB_CONTEXT_PQC, sha512, sizeof sha512};
    return hash_bytes("SHA256", out->data, out->size, sha256) &&
           hash_bytes("SHA512", out->data, out->size, sha512) &&
           append_signature(keys, KEY_HYBRID, PQB_TLV_HYBRID, &hybrid, out) &&
           append_signature(keys, KEY_PQC, PQB_TLV_PQC, &pqc, out);
}

static bool append_tail(const key_set *keys, buffer *out) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    uint8_t hash[KEY_HASH_SIZE];
    if (!hash_bytes("SHA256", out->data, out->size, digest) ||
        !key_hash(keys->key[KEY_ED25519], hash)) {
        return false;
    }
    tlv_append_header(out, PQB_AREA_UNPROTECTED, PQB_IMAGE_TAIL_SIZE);
    tlv_append(out, PQB_TLV_SHA256, digest, sizeof digest);
    tlv_append(out, PQB_TLV_KEYHASH, hash, sizeof hash);
    const key_message message = {"", digest, sizeof digest};
    return append_signature(keys, KEY_ED25519, PQB_TLV_ED25519, &message, out);
}

bool image_sign(const char *name, const key_set *keys, const sign_request *request, buffer *out) {
    if (!check_request(name, keys, request)) {
        return false;
    }
    append_prefix(keys, request, out);
    return check_prefix(name, out) && append_post_quantum(keys, out) && append_tail(keys, out);
}
