/* The download by a patch. Like that of the blob it stores no progress: what the secondary slot
 * holds counts as made for as long as it matches the patch's page table. */
#include "client/download.h"
#include "client/patch_stream.h"
#include "client/pending.h"
#include "lib/format/crc32.h"
#include "lib/format/image_header.h"
#include "lib/format/layout.h"
#include "lib/format/patch_index.h"
#include "pqboot/app.h"
#include "pqboot/app_flash.h"
#include "pqboot/try.h"

#define NO_BLOCK UINT32_MAX

typedef struct {
    const pqb_download *download;
    const uint8_t *index;
    const uint8_t *id; /* of the patch being tried */
    uint32_t size;     /* as it is served, but for its tags */
    uint32_t block;    /* the one in ota->chunk, or NO_BLOCK */
    uint32_t step;     /* whole sectors and whole pages */
    uint32_t start;    /* where writing resumes */
    pqb_patcher *patcher;
} attempt;

/* The buffers and all their fields are aligned, and the core is little-endian. */
static uint32_t word_at(const uint8_t *bytes) {
    return *(const pqb_word *)bytes;
}

/* Fetches and opens the index, if `id` is NULL, or else a block of a patch. */
static pqb_err fetch_sealed(const pqb_download *download, const uint8_t *id, uint32_t block,
                            uint8_t *out, uint32_t size) {
    const uint8_t *key = download->offer->key;
    uint8_t name[PQB_PATCH_NAME_SIZE];
    uint8_t nonce[PQB_AEAD_NONCE_SIZE];
    pqb_patch_name(name, key, id);
    for (uint32_t i = 0; i < PQB_CHUNK_ATTEMPTS; i++) {
        PQB_TRY(pqb_download_fetch(download, name, block * PQB_CHUNK_SIZE, out,
                                   id != NULL ? size + PQB_TAG_SIZE : PQB_INDEX_SIZE));
        pqb_patch_nonce(nonce, id != NULL ? id : out + PQB_INDEX_AT_ID,
                        id != NULL ? PQB_NONCE_BLOCK + block : PQB_NONCE_INDEX);
        if (pqb_aead_decrypt(key, nonce, "", 0, out, size, out + size) == PQB_VALID) {
            return PQB_OK;
        }
    }
    return PQB_ERR_PATCH_DAMAGED;
}

/* Points at this offset of what is served, in a block that it fetches unless that is at hand. */
static pqb_err look_at(attempt *self, uint32_t offset, const uint8_t **bytes) {
    uint8_t *chunk = self->download->ota->chunk;
    const uint32_t block = offset / PQB_PATCH_BLOCK;
    *bytes = chunk + offset % PQB_PATCH_BLOCK;
    if (offset >= self->size) {
        return PQB_ERR_PATCH_DAMAGED;
    }
    if (block != self->block) {
        self->block = block;
        return fetch_sealed(self->download, self->id, block, chunk,
                            pqb_min(self->size - block * PQB_PATCH_BLOCK, PQB_PATCH_BLOCK));
    }
    return PQB_OK;
}

static bool flash_has(uint32_t offset, uint32_t size, uint32_t wanted) {
    _Alignas(4) uint8_t bytes[128];
    uint32_t crc = 0;
    for (uint32_t done = 0; done < size; done += sizeof bytes) {
        const uint32_t piece = pqb_min(size - done, sizeof bytes);
        if (pqb_app_flash_read(offset + done, bytes, piece) != PQB_OK) {
            return false;
        }
        crc = pqb_crc32(crc, bytes, piece);
    }
    return crc == wanted;
}

static bool slot_has_page(const attempt *self, uint32_t offset, uint32_t crc) {
    return flash_has(pqb_app_flash_layout()->secondary.offset + offset,
                     pqb_min(self->download->offer->size - offset, PQB_PATCH_PAGE), crc);
}

/* Where the table has the page at this offset of the release. */
static uint32_t page_entry(uint32_t offset) {
    return offset / PQB_PATCH_PAGE * PQB_PAGE_ENTRY_SIZE;
}

/* A download that has not begun fetches none of the table. The last page that is kept must go on
 * matching. */
static pqb_err find_start(attempt *self) {
    const uint32_t size = self->download->offer->size;
    const uint8_t *bytes = NULL;
    uint32_t held = 0;
    uint32_t crc = word_at(self->index + PQB_INDEX_AT_FIRST_CRC);
    uint32_t last_crc = 0;
    while (held < size && slot_has_page(self, held, crc)) {
        last_crc = crc;
        held += PQB_PATCH_PAGE;
        if (held < size) {
            PQB_TRY(look_at(self, page_entry(held) + PQB_PAGE_AT_CRC, &bytes));
            crc = word_at(bytes);
        }
    }
    for (uint32_t i = 0; held != 0 && i < PQB_STEADY_READS; i++) {
        if (!slot_has_page(self, held - PQB_PATCH_PAGE, last_crc)) {
            held -= PQB_PATCH_PAGE;
            break;
        }
    }
    self->start =
        held >= size ? pqb_round_up(size, pqb_app_sector_size()) : held - held % self->step;
    return PQB_OK;
}

/* It pauses only near a segment's start in the patch, since the next call fetches from there. */
static pqb_err write_target(void *context, uint32_t offset, const uint8_t *data, uint32_t size) {
    const attempt *self = context;
    const pqb_patcher *patcher = self->patcher;
    if (patcher->header[PQB_SEGMENT_TARGET_SIZE] != self->download->offer->size ||
        patcher->first_offset > self->start) {
        return PQB_ERR_PATCH_DAMAGED;
    }
    if (offset < self->start) {
        return PQB_OK;
    }
    if (offset == self->start) {
        PQB_TRY(pqb_download_begin_writing(self->download, offset));
    } else if (offset % self->step == 0 &&
               patcher->position - patcher->segment_position <= self->step / 2 &&
               pqb_download_time_is_up(self->download)) {
        return PQB_ERR_DOWNLOAD_PAUSED;
    }
    return pqb_app_stage_write(data, size);
}

static pqb_err apply(attempt *self, uint32_t table_size) {
    const uint8_t *bytes = NULL;
    uint32_t position = 0;
    if (self->start != 0) {
        PQB_TRY(look_at(self, page_entry(self->start) + PQB_PAGE_AT_SEGMENT, &bytes));
        position = word_at(bytes);
    }
    self->patcher = pqb_app_patcher(write_target, self, position);
    for (uint32_t at = table_size + position, piece = 0; at < self->size; at += piece) {
        piece = pqb_min(self->size - at, PQB_PATCH_BLOCK - at % PQB_PATCH_BLOCK);
        PQB_TRY(look_at(self, at, &bytes));
        PQB_TRY(pqb_patcher_add(self->patcher, bytes, piece));
    }
    return pqb_patcher_is_done(self->patcher) ? PQB_OK : PQB_ERR_PATCH_DAMAGED;
}

static pqb_err try_patch(attempt *self, const uint8_t *entry) {
    const uint32_t release_size = self->download->offer->size;
    const uint32_t table_size = pqb_patch_table_blocks(release_size) * PQB_PATCH_BLOCK;
    self->id = entry + PQB_ENTRY_AT_ID;
    self->size = table_size + word_at(entry + PQB_ENTRY_AT_SIZE);
    self->block = NO_BLOCK;
    PQB_TRY(find_start(self));
    const uint32_t start = self->start;
    if (start >= release_size) {
        return pqb_download_begin_writing(self->download, start);
    }
    const pqb_err result = apply(self, table_size);
    if (result == PQB_ERR_DOWNLOAD_PAUSED) {
        /* Otherwise a patch that makes wrong bytes could pause at the same place for ever. */
        PQB_TRY(find_start(self));
        return self->start > start ? result : PQB_ERR_PATCH_DAMAGED;
    }
    return result;
}

static bool may_fit(const uint8_t *entry) {
    const uint32_t base = word_at(entry + PQB_ENTRY_AT_BASE);
    return word_at(entry + PQB_ENTRY_AT_SIZE) != 0 &&
           (base == 0 ||
            flash_has(pqb_app_flash_layout()->primary.offset, PQB_IMAGE_HEADER_SIZE, base));
}

/* A larger file would meet the same silent link, or the same worn flash. */
static bool is_fault_of_patch(pqb_err result) {
    return result == PQB_ERR_PATCH_BASE || result == PQB_ERR_PATCH_DAMAGED ||
           result == PQB_ERR_IMAGE_SIZE || result == PQB_ERR_FLASH_READ ||
           result == PQB_ERR_COAP_REFUSED || result == PQB_ERR_COAP_REPLY;
}

pqb_err pqb_download_patched(const pqb_download *self, uint32_t *entry) {
    uint8_t *index = self->ota->tags;
    attempt next = {.download = self,
                    .index = index,
                    .step = pqb_round_up(pqb_app_sector_size(), PQB_PATCH_PAGE)};
    pqb_err result = fetch_sealed(self, NULL, 0, index, PQB_INDEX_PLAIN_SIZE);
    if (result != PQB_OK) {
        return is_fault_of_patch(result) ? PQB_ERR_PATCH_BASE : result;
    }
    for (; *entry < PQB_INDEX_ENTRIES; ++*entry) {
        const uint8_t *fields = index + PQB_INDEX_AT_ENTRIES + *entry * PQB_ENTRY_SIZE;
        result = may_fit(fields) ? try_patch(&next, fields) : PQB_ERR_PATCH_BASE;
        if (!is_fault_of_patch(result)) {
            return result;
        }
    }
    return PQB_ERR_PATCH_BASE;
}
