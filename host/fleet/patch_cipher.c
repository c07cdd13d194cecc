#include "host/fleet/patch_cipher.h"

#include <lzma.h>
#include <openssl/rand.h>
#include <string.h>

#include "host/fleet/hpke/suite.h"
#include "host/image/keys/key.h"
#include "host/image/patch/patch.h"

typedef bool cipher(hpke_suite *, const aead_key *, hpke_bytes, hpke_bytes, uint8_t *);

/* Encrypts or decrypts block after block, from the nonce of `use` on. */
static bool run_blocks(cipher *run, const uint8_t key[32], const uint8_t id[PQB_PATCH_ID_SIZE],
                       uint32_t use, span in, buffer *out) {
    const uint32_t block = run == aead_encrypt ? PQB_PATCH_BLOCK : PQB_CHUNK_SIZE;
    AUTO_HPKE_SUITE suite = hpke_suite_new();
    aead_key block_key;
    memcpy(block_key.key, key, sizeof block_key.key);
    bool done = suite != NULL;
    for (uint32_t at = 0; done && at < in.size; at += block) {
        const uint32_t size = pqb_min((uint32_t)in.size - at, block);
        uint8_t result[PQB_CHUNK_SIZE];
        pqb_patch_nonce(block_key.nonce, id, use++);
        done = run(suite, &block_key, HPKE_EMPTY, (hpke_bytes){in.data + at, size}, result);
        if (done && out != NULL) {
            buffer_append(out, result, size + PQB_TAG_SIZE);
        }
    }
    OPENSSL_cleanse(&block_key, sizeof block_key);
    return done;
}

static bool encrypt_anew(const uint8_t key[32], uint8_t id[PQB_PATCH_ID_SIZE], uint32_t use,
                         span plain, buffer *served) {
    return (RAND_bytes(id, PQB_PATCH_ID_SIZE) == 1 &&
            run_blocks(aead_encrypt, key, id, use, plain, served)) ||
           openssl_fail("encrypt the release's patches");
}

static uint32_t page_crc(span file, uint32_t offset) {
    return lzma_crc32(file.data + offset, pqb_min((uint32_t)file.size - offset, PQB_PATCH_PAGE), 0);
}

uint32_t patch_base_mark(span base) {
    return base.size != 0 ? lzma_crc32(base.data, PQB_IMAGE_HEADER_SIZE, 0) : 0;
}

static size_t table_size(uint32_t release_size) {
    return (size_t)pqb_patch_table_blocks(release_size) * PQB_PATCH_BLOCK;
}

bool patch_encrypt(const uint8_t key[32], span file, span patch, patch_entry *entry,
                   buffer *served) {
    AUTO_BUFFER plain = {0};
    uint8_t *page = buffer_extend(&plain, 0, table_size((uint32_t)file.size));
    size_t segment = 0;
    for (uint32_t offset = 0; offset < file.size; offset += PQB_PATCH_PAGE) {
        if (offset == patch_word(patch, segment, PQB_SEGMENT_END)) {
            segment = patch_next_segment(patch, segment);
        }
        pqb_store_le32(page + PQB_PAGE_AT_CRC, page_crc(file, offset));
        pqb_store_le32(page + PQB_PAGE_AT_SEGMENT, (uint32_t)segment);
        page += PQB_PAGE_ENTRY_SIZE;
    }
    buffer_append(&plain, patch.data, patch.size);
    entry->size = (int64_t)patch.size;
    return encrypt_anew(key, entry->id, PQB_NONCE_BLOCK, span_of(&plain), served);
}

bool patch_index_encrypt(const uint8_t key[32], span file, const patch_entry *entries, size_t count,
                         buffer *served) {
    uint8_t plain[PQB_INDEX_PLAIN_SIZE] = {0};
    uint8_t id[PQB_PATCH_ID_SIZE];
    pqb_store_le32(plain + PQB_INDEX_AT_FIRST_CRC, page_crc(file, 0));
    for (size_t i = 0; i < count; i++) {
        uint8_t *entry = plain + PQB_INDEX_AT_ENTRIES + i * PQB_ENTRY_SIZE;
        memcpy(entry + PQB_ENTRY_AT_ID, entries[i].id, PQB_PATCH_ID_SIZE);
        pqb_store_le32(entry + PQB_ENTRY_AT_SIZE, (uint32_t)entries[i].size);
        pqb_store_le32(entry + PQB_ENTRY_AT_BASE, (uint32_t)entries[i].base_mark);
    }
    if (!encrypt_anew(key, id, PQB_NONCE_INDEX, (span){plain, sizeof plain}, served)) {
        return false;
    }
    buffer_append(served, id, sizeof id);
    return true;
}

bool patch_decrypts(const uint8_t key[32], uint32_t release_size, const patch_entry *entry,
                    span served) {
    return entry->size > 0 && entry->size <= UINT32_MAX &&
           served.size == (size_t)pqb_patch_table_blocks(release_size) * PQB_CHUNK_SIZE +
                              (size_t)patch_fetched_size(entry) &&
           run_blocks(aead_decrypt, key, entry->id, PQB_NONCE_BLOCK, served, NULL);
}

bool patch_index_decrypts(const uint8_t key[32], span served) {
    return served.size == PQB_INDEX_SIZE &&
           run_blocks(aead_decrypt, key, served.data + PQB_INDEX_AT_ID, PQB_NONCE_INDEX,
                      (span){served.data, PQB_INDEX_AT_ID}, NULL);
}
