/* How a release's index and its patches travel, under its content key.
 * docs/reference/patch-format.md has the bytes. The device and the server both read this file. */
#ifndef PQB_LIB_FORMAT_PATCH_INDEX_H
#define PQB_LIB_FORMAT_PATCH_INDEX_H

#include "lib/crypto/aead.h"
#include "lib/crypto/bytes.h"
#include "lib/crypto/chacha20.h"
#include "lib/format/patch.h"
#include "lib/format/protocol.h"

enum {
    PQB_PATCH_ID_SIZE = 8, /* random, and new whenever an index or a patch is encrypted */
    PQB_PATCH_NAME_SIZE = 32,

    /* A patch is served as its page table, in whole blocks, and then itself. A block is so many
     * bytes and their tag, which fill one chunk. */
    PQB_PATCH_BLOCK = PQB_CHUNK_SIZE - PQB_TAG_SIZE,
    PQB_PAGE_AT_CRC = 0,
    PQB_PAGE_AT_SEGMENT = 4, /* where in the patch the segment that makes the page starts */
    PQB_PAGE_ENTRY_SIZE = 8,
    PQB_PAGES_IN_BLOCK = PQB_PATCH_BLOCK / PQB_PAGE_ENTRY_SIZE,

    /* The index is served as one block and then its id. It lists the smallest patch first. */
    PQB_INDEX_AT_FIRST_CRC = 0, /* of the release's first page */
    PQB_INDEX_AT_ENTRIES = 8,
    PQB_INDEX_ENTRIES = 14,
    PQB_ENTRY_AT_ID = 0,
    PQB_ENTRY_AT_SIZE = 8,  /* of the patch; 0 in an unused entry */
    PQB_ENTRY_AT_BASE = 12, /* the CRC of the base's image header; 0 if any device can take it */
    PQB_ENTRY_SIZE = 16,
    PQB_INDEX_PLAIN_SIZE = PQB_INDEX_AT_ENTRIES + PQB_INDEX_ENTRIES * PQB_ENTRY_SIZE,
    PQB_INDEX_AT_ID = PQB_INDEX_PLAIN_SIZE + PQB_TAG_SIZE,
    PQB_INDEX_SIZE = PQB_INDEX_AT_ID + PQB_PATCH_ID_SIZE,

    /* A nonce is an id and one of these, where the blob's nonces have PQB_BLOB_VERSION. */
    PQB_NONCE_NAME = 2,
    PQB_NONCE_INDEX = 3,
    PQB_NONCE_BLOCK = 16, /* plus the block's number */
};

static inline void pqb_patch_nonce(uint8_t nonce[PQB_AEAD_NONCE_SIZE],
                                   const uint8_t id[PQB_PATCH_ID_SIZE], uint32_t use) {
    pqb_copy(nonce, id, PQB_PATCH_ID_SIZE);
    pqb_store_le32(nonce + PQB_PATCH_ID_SIZE, use);
}

/* What a patch is fetched by. For the index's name, `id` is NULL and stands for zeros. */
static inline void pqb_patch_name(uint8_t name[PQB_PATCH_NAME_SIZE], const uint8_t key[32],
                                  const uint8_t *id) {
    uint8_t nonce[PQB_AEAD_NONCE_SIZE];
    pqb_fill(name, 0, PQB_PATCH_NAME_SIZE);
    pqb_patch_nonce(nonce, id != NULL ? id : name, PQB_NONCE_NAME);
    pqb_chacha20(key, nonce, 0, name, PQB_PATCH_NAME_SIZE);
}

static inline uint32_t pqb_patch_table_blocks(uint32_t release_size) {
    return (release_size - 1) / (PQB_PATCH_PAGE * PQB_PAGES_IN_BLOCK) + 1;
}

#endif
