/* SLH-DSA's hash functions, from SHA-2 (FIPS 205, sections 11.2.1 and 11.2.2). */
#include "lib/crypto/sha2.h"
#include "lib/crypto/slhdsa_internal.h"

enum {
    ADDRESS_SIZE = sizeof(pqb_slh_address)
};
_Static_assert(offsetof(pqb_slh_hasher, nodes) == offsetof(pqb_slh_hasher, address) + 22,
               "the address and the nodes form one block");

static bool is_wide(const pqb_slh_hasher *hasher) {
    return hasher->n > 16;
}

static uint8_t *block_of(pqb_slh_hasher *hasher) {
    return (uint8_t *)hasher + offsetof(pqb_slh_hasher, address);
}

static void sum_init(pqb_slh_hasher *hasher) {
    if (is_wide(hasher)) {
        pqb_sha512_init(&hasher->sum.sha512);
    } else {
        pqb_sha256_init(&hasher->sum.sha256);
    }
}

static void sum_update(pqb_slh_hasher *hasher, const void *data, size_t size) {
    if (is_wide(hasher)) {
        pqb_sha512_update(&hasher->sum.sha512, data, size);
    } else {
        pqb_sha256_update(&hasher->sum.sha256, data, size);
    }
}

/* Writes 2n bytes. */
static void sum_final(pqb_slh_hasher *hasher, uint8_t *digest) {
    if (is_wide(hasher)) {
        pqb_sha512_final(&hasher->sum.sha512, digest);
    } else {
        pqb_sha256_final(&hasher->sum.sha256, digest);
    }
}

void pqb_slh_init(pqb_slh_hasher *hasher, uint32_t n, const uint8_t *public_key) {
    pqb_fill(hasher, 0, sizeof *hasher);
    hasher->n = n;
    uint8_t *block = block_of(hasher);
    pqb_copy(block, public_key, n);
    pqb_sha256_init(&hasher->sum.sha256);
    pqb_copy(hasher->seeded256, hasher->sum.sha256.hash, sizeof hasher->seeded256);
    pqb_sha256_blocks(hasher->seeded256, block, 1);
    if (is_wide(hasher)) {
        pqb_copy(hasher->seeded512, pqb_sha2_initial, sizeof hasher->seeded512);
        pqb_sha512_blocks(hasher->seeded512, block, 1);
    }
    pqb_fill(block, 0, n);
}

void pqb_slh_hash_message(pqb_slh_hasher *hasher, const uint8_t *public_key,
                          const pqb_slh_message *message) {
    static const uint8_t counter[4] = {0}; /* one block of MGF1 covers m in both sets */
    const uint32_t n = hasher->n;
    uint8_t *digest = hasher->nodes + n;
    sum_init(hasher);
    sum_update(hasher, hasher->nodes, n);
    sum_update(hasher, public_key, 2 * n);
    for (size_t i = 0; i < PQB_SLH_MESSAGE_PARTS; i++) {
        sum_update(hasher, message->data[i], message->size[i]);
    }
    sum_final(hasher, digest);

    sum_init(hasher);
    sum_update(hasher, hasher->nodes, n);
    sum_update(hasher, public_key, n);
    sum_update(hasher, digest, 2 * n);
    sum_update(hasher, counter, sizeof counter);
    sum_final(hasher, hasher->nodes);
}

/* Pads the block after `size` bytes of nodes, as the second of a message. */
static void pad(pqb_slh_hasher *hasher, uint32_t size, uint32_t block_size) {
    pqb_fill(hasher->nodes + size, 0, block_size - ADDRESS_SIZE - size);
    hasher->nodes[size] = 0x80;
    pqb_store_be32(block_of(hasher) + block_size - 4, 8 * (block_size + ADDRESS_SIZE + size));
}

static void compress256(pqb_slh_hasher *hasher) {
    const uint32_t *seeded = hasher->seeded256;
    uint32_t hash[8] = {seeded[0], seeded[1], seeded[2], seeded[3],
                        seeded[4], seeded[5], seeded[6], seeded[7]};
    pqb_sha256_blocks(hash, block_of(hasher), 1);
    pqb_sha256_output(hasher->nodes, hash, hasher->n);
}

void pqb_slh_chain(pqb_slh_hasher *hasher, uint32_t steps) {
    pad(hasher, hasher->n, PQB_SHA256_BLOCK);
    for (; steps > 0; steps--) {
        compress256(hasher);
        hasher->address.index[3]++;
    }
}

void pqb_slh_join(pqb_slh_hasher *hasher) {
    if (!is_wide(hasher)) {
        pad(hasher, 2 * hasher->n, PQB_SHA256_BLOCK);
        compress256(hasher);
        return;
    }
    uint64_t hash[8];
    pad(hasher, 2 * hasher->n, PQB_SHA512_BLOCK);
    pqb_copy(hash, hasher->seeded512, sizeof hash);
    pqb_sha512_blocks(hash, block_of(hasher), 1);
    pqb_sha512_output(hasher->nodes, hash, hasher->n);
}

void pqb_slh_sum_begin(pqb_slh_hasher *hasher) {
    if (is_wide(hasher)) {
        pqb_copy(hasher->sum.sha512.hash, hasher->seeded512, sizeof hasher->seeded512);
        hasher->sum.sha512.length = PQB_SHA512_BLOCK;
    } else {
        pqb_copy(hasher->sum.sha256.hash, hasher->seeded256, sizeof hasher->seeded256);
        hasher->sum.sha256.length = PQB_SHA256_BLOCK;
    }
    sum_update(hasher, &hasher->address, ADDRESS_SIZE);
}

void pqb_slh_sum_add(pqb_slh_hasher *hasher) {
    sum_update(hasher, hasher->nodes, hasher->n);
}

void pqb_slh_sum_end(pqb_slh_hasher *hasher) {
    sum_final(hasher, hasher->nodes);
}
