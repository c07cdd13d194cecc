#include "host/image/verify.h"

#include <openssl/sha.h>
#include <string.h>

#include "host/image/padding.h"
#include "pqboot/try.h"

/* What the parser finds after the prefix. */
typedef struct {
    uint8_t hybrid[PQB_MLDSA_MAX_SIGNATURE_SIZE];
    uint8_t pqc[PQB_MLDSA_MAX_SIGNATURE_SIZE];
    pqb_image_tail tail;
} signatures;

/* The name of an ECDSA or RSA signature in the image, or NULL. */
static const char *foreign_algorithm(const container *parts) {
    static const uint16_t types[] = {0x20, 0x22, 0x23};
    for (size_t i = 0; i < sizeof types / sizeof types[0]; i++) {
        tlv item;
        if (tlv_find(parts->unprotected_tlvs, types[i], &item)) {
            return tlv_name(item.type);
        }
    }
    return NULL;
}

/* Records the parser's refusal, with whatever detail a more lenient reading can add. */
static pqb_err explain(const char *name, span file, pqb_err reason) {
    container parts;
    if (container_parse(name, file, ERROR_REFUSED, &parts) != PQB_OK) {
        return reason;
    }
    if (reason == PQB_ERR_IMAGE_FLAGS) {
        AUTO_TEXT flags = container_flag_names(parts.flags);
        return REFUSE(reason, "%s: the image has an unsupported flag: %s", name, flags);
    }
    const char *algorithm = foreign_algorithm(&parts);
    if (algorithm != NULL) {
        return REFUSE(reason,
                      "%s: the image is signed with %s, which is not supported; 'pqboot "
                      "sign' signs it afresh",
                      name, algorithm);
    }
    if (reason == PQB_ERR_IMAGE_NOT_PQ) {
        return REFUSE(reason,
                      "%s: the image lacks the post-quantum signatures (ML-DSA); 'pqboot "
                      "sign' adds them",
                      name);
    }
    return refuse(name, reason);
}

pqb_err image_peek(const char *name, span file, pqb_image *image) {
    const pqb_source source = pqb_source_memory(file.data, (uint32_t)file.size);
    const pqb_err result = pqb_image_peek(&source, image);
    return result == PQB_OK ? PQB_OK : explain(name, file, result);
}

static pqb_err parse(span file, const key_set *keys, pqb_image *image, signatures *found) {
    const pqb_source source = pqb_source_memory(file.data, (uint32_t)file.size);
    pqb_image_reader reader = {.source = &source};
    PQB_TRY(pqb_image_read_prefix(&reader, image));
    if (image->payload_size == 0) {
        return PQB_ERR_IMAGE_EMPTY;
    }
    PQB_TRY(pqb_image_read_signature(&reader, image, PQB_TLV_HYBRID, found->hybrid,
                                     key_signature_size(keys->key[KEY_HYBRID])));
    PQB_TRY(pqb_image_read_signature(&reader, image, PQB_TLV_PQC, found->pqc,
                                     key_signature_size(keys->key[KEY_PQC])));
    return pqb_image_read_tail(&source, image->tail_offset, &found->tail);
}

static pqb_err check_classical(span signed_part, EVP_PKEY *key, const pqb_image_tail *tail) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    uint8_t hash[KEY_HASH_SIZE];
    if (!hash_bytes("SHA256", signed_part.data, signed_part.size, digest) ||
        memcmp(digest, tail->sha256, sizeof digest) != 0) {
        return PQB_ERR_IMAGE_DIGEST;
    }
    if (!key_hash(key, hash) || memcmp(hash, tail->key_hash, sizeof hash) != 0) {
        return PQB_ERR_IMAGE_KEY;
    }
    const key_message message = {"", digest, sizeof digest};
    return key_verifies(key, &message, tail->ed25519, sizeof tail->ed25519) ? PQB_OK
                                                                            : PQB_ERR_IMAGE_ED25519;
}

static bool signs_prefix(span prefix, const char *hash, size_t digest_size, const char *context,
                         EVP_PKEY *key, const uint8_t *signature) {
    uint8_t digest[EVP_MAX_MD_SIZE];
    const key_message message = {context, digest, digest_size};
    return hash_bytes(hash, prefix.data, prefix.size, digest) &&
           key_verifies(key, &message, signature, key_signature_size(key));
}

static pqb_err check(span file, const key_set *keys, pqb_image *image) {
    signatures found;
    PQB_TRY(parse(file, keys, image, &found));
    PQB_TRY(check_classical((span){file.data, image->tail_offset}, keys->key[KEY_ED25519],
                            &found.tail));
    const span prefix = {file.data, image->prefix_size};
    if (!signs_prefix(prefix, "SHA256", SHA256_DIGEST_LENGTH, PQB_CONTEXT_HYBRID,
                      keys->key[KEY_HYBRID], found.hybrid)) {
        return PQB_ERR_IMAGE_HYBRID;
    }
    if (!signs_prefix(prefix, "SHA512", SHA512_DIGEST_LENGTH, PQB_CONTEXT_PQC, keys->key[KEY_PQC],
                      found.pqc)) {
        return PQB_ERR_IMAGE_PQC;
    }
    return PQB_OK;
}

pqb_err image_verify(const char *name, span file, const key_set *keys, pqb_image *image) {
    const pqb_err result = check(file, keys, image);
    if (result != PQB_OK) {
        return explain(name, file, result);
    }
    const size_t size = pqb_image_size(image);
    return padding_check(name, (span){file.data + size, file.size - size});
}

pqb_err image_verify_by_bundle(const char *name, span file, const pqb_bundle *bundle,
                               pqb_image *image) {
    AUTO_KEY_SET keys = {0};
    if (!bundle_image_keys(bundle, &keys)) {
        return PQB_ERR_BUNDLE_FORMAT;
    }
    PQB_TRY(image_verify(name, file, &keys, image));
    return bundle_allows(name, bundle, image->product_class, image->counter);
}

bool image_content_digest(span file, const pqb_image *image, uint8_t digest[32]) {
    if (image->prefix_size > file.size) {
        return FAIL(ERROR_REFUSED, "the image is truncated");
    }
    AUTO_BUFFER content = {0};
    buffer_append(&content, file.data, image->prefix_size);
    const pqb_source carried =
        pqb_source_memory(file.data + image->bundle_offset, image->bundle_size);
    pqb_bundle bundle;
    if (image->bundle_size != 0 && pqb_bundle_open(&bundle, &carried) == PQB_OK) {
        const pqb_source signature = pqb_bundle_slice(&bundle, PQB_BUNDLE_SIGNATURE);
        memset(content.data + (signature.mapped - file.data), 0, signature.size);
    }
    return hash_bytes("SHA256", content.data, content.size, digest);
}
