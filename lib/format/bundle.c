#include "lib/format/bundle.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/sha256.h"
#include "lib/crypto/sha512.h"
#include "pqboot/try.h"

uint32_t pqb_bundle_offset(const pqb_bundle_head *head, pqb_bundle_part part) {
    const uint32_t sizes[PQB_BUNDLE_END] = {
        pqb_mldsa_key_size((pqb_mldsa_set)head->hybrid_set),
        pqb_mldsa_key_size(PQB_MLDSA_87),
        PQB_SERVER_KEY_SIZE,
        pqb_slhdsa_signature_size((pqb_slhdsa_set)head->root_set),
    };
    uint32_t offset = sizeof *head;
    for (uint32_t i = 0; i < part && i < PQB_BUNDLE_END; i++) {
        offset += sizes[i];
    }
    return offset;
}

pqb_source pqb_bundle_slice(const pqb_bundle *bundle, pqb_bundle_part part) {
    const uint32_t start = pqb_bundle_offset(&bundle->head, part);
    const uint32_t end = pqb_bundle_offset(&bundle->head, (pqb_bundle_part)(part + 1));
    return pqb_source_slice(&bundle->bytes, start, end - start);
}

pqb_err pqb_bundle_open(pqb_bundle *bundle, const pqb_source *source) {
    pqb_bundle_head *head = &bundle->head;
    if (!pqb_source_read(source, 0, head, sizeof *head) || head->magic != PQB_BUNDLE_MAGIC) {
        return PQB_ERR_BUNDLE_FORMAT;
    }
    if (head->format_version != PQB_BUNDLE_VERSION) {
        return PQB_ERR_BUNDLE_VERSION;
    }
    if (pqb_slhdsa_key_size((pqb_slhdsa_set)head->root_set) == 0 || head->epoch > PQB_MAX_EPOCH ||
        (head->hybrid_set != PQB_MLDSA_44 && head->hybrid_set != PQB_MLDSA_65)) {
        return PQB_ERR_BUNDLE_FORMAT;
    }
    bundle->bytes = pqb_source_slice(source, 0, pqb_bundle_offset(head, PQB_BUNDLE_END));
    if (bundle->bytes.size == 0) {
        return PQB_ERR_BUNDLE_FORMAT;
    }
    return pqb_policy_valid(&head->policy) ? PQB_OK : PQB_ERR_BUNDLE_POLICY;
}

/* Hashes the head from the copy in RAM, which is the one that was checked and will be used. The
 * SHA-256 is of the body, and so is the SHA-512 unless it is of the image keys only. */
static pqb_err hash_body(const pqb_bundle *bundle, uint8_t digest[PQB_SHA256_SIZE],
                         uint8_t message[PQB_SHA512_SIZE], bool keys_only) {
    const pqb_bundle_head *head = &bundle->head;
    pqb_sha256_state sha256;
    pqb_sha512_state sha512;
    pqb_sha256_init(&sha256);
    pqb_sha512_init(&sha512);
    pqb_sha256_update(&sha256, head, sizeof *head);
    pqb_sha512_update(&sha512, keys_only ? (const void *)head->ed25519_key : head,
                      keys_only ? sizeof head->ed25519_key : sizeof *head);
    uint8_t block[PQB_SHA512_BLOCK];
    uint32_t offset = sizeof *head;
    for (uint32_t part = PQB_BUNDLE_SERVER_KEY; part <= PQB_BUNDLE_SIGNATURE; part++) {
        const uint32_t end = pqb_bundle_offset(head, (pqb_bundle_part)part);
        for (uint32_t size = 0; offset < end; offset += size) {
            size = pqb_min(end - offset, sizeof block);
            if (!pqb_source_read(&bundle->bytes, offset, block, size)) {
                return PQB_ERR_FLASH_READ;
            }
            pqb_sha256_update(&sha256, block, size);
            if (!keys_only || part == PQB_BUNDLE_SERVER_KEY) {
                pqb_sha512_update(&sha512, block, size);
            }
        }
    }
    pqb_sha256_final(&sha256, digest);
    pqb_sha512_final(&sha512, message);
    return PQB_OK;
}

pqb_err pqb_bundle_digest_keys(const pqb_bundle *bundle, uint8_t digest[32],
                               uint8_t keys[PQB_KEYS_DIGEST_SIZE]) {
    return hash_body(bundle, digest, keys, true);
}

static bool names_root(const pqb_bundle_head *head, const pqb_root_key *root) {
    uint8_t id[PQB_SHA256_SIZE];
    pqb_sha256(id, root->key, pqb_slhdsa_key_size((pqb_slhdsa_set)head->root_set));
    return root->set == head->root_set &&
           pqb_equal(id, head->root_id, PQB_ROOT_ID_SIZE) == PQB_VALID;
}

pqb_err pqb_bundle_verify(const pqb_bundle *bundle, const pqb_root_key roots[PQB_ROOT_COUNT],
                          uint8_t digest[32], uint32_t *rank) {
    uint32_t index = 0;
    while (!names_root(&bundle->head, &roots[index])) {
        if (++index == PQB_ROOT_COUNT) {
            return PQB_ERR_BUNDLE_ROOT;
        }
    }
    uint8_t message[PQB_SHA512_SIZE];
    PQB_TRY(hash_body(bundle, digest, message, false));
    const pqb_source signature = pqb_bundle_slice(bundle, PQB_BUNDLE_SIGNATURE);
    if (pqb_slhdsa_verify((pqb_slhdsa_set)roots[index].set, roots[index].key, &signature,
                          PQB_CONTEXT_BUNDLE, sizeof PQB_CONTEXT_BUNDLE - 1, message,
                          sizeof message) != PQB_VALID) {
        return PQB_ERR_BUNDLE_SIGNATURE;
    }
    *rank = index << 31 | bundle->head.epoch;
    return PQB_OK;
}
