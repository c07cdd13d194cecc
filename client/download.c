/* The download. It stores no progress: what the secondary slot holds counts as fetched for as long
 * as it matches the release's tags. So no record can be torn, or be left by another release. */
#include "client/download.h"

#include "client/flash.h"
#include "client/pending.h"
#include "lib/crypto/aead.h"
#include "lib/crypto/bytes.h"
#include "lib/format/patch_index.h"
#include "pqboot/app.h"
#include "pqboot/app_board.h"
#include "pqboot/ota.h"
#include "pqboot/try.h"

#define BLOB_PATH "blob/"
#define NO_TAGS UINT32_MAX

enum {
    TAGS_IN_BLOCK = PQB_CHUNK_SIZE / PQB_TAG_SIZE
};
_Static_assert(sizeof(((pqb_ota *)0)->chunk) == PQB_CHUNK_SIZE &&
                   sizeof(((pqb_ota *)0)->tags) == PQB_CHUNK_SIZE,
               "each buffer holds one block of the blob");

typedef struct {
    const pqb_download *shared;
    pqb_ota *ota;
    const pqb_offer *offer;
    uint32_t step;      /* whole sectors and whole chunks */
    uint32_t tag_block; /* the one in ota->tags, or NO_TAGS */
} download;

/* The chunk at an offset of the release. */
typedef struct {
    uint32_t size;
    uint8_t nonce[PQB_AEAD_NONCE_SIZE];
    const uint8_t *tag;
} chunk;

pqb_err pqb_download_fetch(const pqb_download *self, const uint8_t name[32], uint32_t offset,
                           uint8_t *out, uint32_t size) {
    char path[sizeof BLOB_PATH + 2 * 32];
    char *at = path + sizeof BLOB_PATH - 1;
    pqb_copy(path, BLOB_PATH, sizeof BLOB_PATH - 1);
    for (uint32_t i = 0; i < 32; i++) {
        *at++ = "0123456789abcdef"[name[i] >> 4];
        *at++ = "0123456789abcdef"[name[i] & 15];
    }
    *at = '\0';
    const pqb_coap_request get = {.path = path,
                                  .offset = offset,
                                  .reply = out,
                                  .reply_size = size,
                                  .partial = true,
                                  .abbreviate = true};
    return pqb_coap_fetch(&self->ota->coap, &get);
}

static uint32_t now(const pqb_ota *ota) {
    return ota->coap.link->milliseconds(ota->coap.link->context);
}

bool pqb_download_time_is_up(const pqb_download *self) {
    return self->awake_ms != 0 && now(self->ota) - self->began >= self->awake_ms;
}

pqb_err pqb_download_begin_writing(const pqb_download *self, uint32_t start) {
    pqb_fill(self->ota->place->staged, 0, sizeof self->ota->place->staged);
    PQB_TRY(pqb_app_stage_begin(start));
    pqb_app_stage_expect(self->offer->size);
    return PQB_OK;
}

static pqb_err fetch(download *self, uint32_t offset, uint8_t *out, uint32_t size) {
    return pqb_download_fetch(self->shared, self->offer->blob, offset, out, size);
}

/* Fetches the chunk's block of tags, unless that is at hand. */
static pqb_err describe(download *self, uint32_t offset, chunk *out) {
    const uint32_t index = offset / PQB_CHUNK_SIZE;
    const uint32_t block = index / TAGS_IN_BLOCK;
    if (self->tag_block != block) {
        const uint32_t left = pqb_blob_chunks(self->offer->size) - block * TAGS_IN_BLOCK;
        self->tag_block = NO_TAGS;
        PQB_TRY(fetch(self, block * PQB_CHUNK_SIZE, self->ota->tags,
                      pqb_min(left, TAGS_IN_BLOCK) * PQB_TAG_SIZE));
        self->tag_block = block;
    }
    out->size = pqb_min(self->offer->size - offset, PQB_CHUNK_SIZE);
    out->tag = self->ota->tags + index % TAGS_IN_BLOCK * PQB_TAG_SIZE;
    pqb_store_le32(out->nonce, index);
    pqb_store_le32(out->nonce + 4, self->offer->size);
    pqb_store_le32(out->nonce + 8, PQB_BLOB_VERSION);
    return PQB_OK;
}

/* Encrypts what the slot holds, and compares the tags. Neither result leaves the device. */
static bool slot_holds(download *self, uint32_t offset, const chunk *wanted) {
    const uint32_t at = pqb_board.flash.layout->secondary.offset + offset;
    uint8_t tag[PQB_TAG_SIZE];
    for (uint32_t done = 0; done < wanted->size; done += PQB_MAX_WRITE_UNIT) {
        if (pqb_storage_read(pqb_app_storage(), at + done, self->ota->chunk + done,
                             pqb_min(wanted->size - done, PQB_MAX_WRITE_UNIT)) != PQB_OK) {
            return false;
        }
    }
    pqb_aead_encrypt(self->offer->key, wanted->nonce, "", 0, self->ota->chunk, wanted->size, tag);
    return pqb_equal(tag, wanted->tag, sizeof tag) == PQB_VALID;
}

/* Moves `offset` towards `end`, past the chunks that the slot holds at each of `reads` reads. */
static pqb_err match(download *self, uint32_t *offset, uint32_t end, uint32_t reads) {
    for (; *offset < end; *offset += PQB_CHUNK_SIZE) {
        chunk wanted;
        PQB_TRY(describe(self, *offset, &wanted));
        for (uint32_t i = 0; i < reads; i++) {
            if (!slot_holds(self, *offset, &wanted)) {
                return PQB_OK;
            }
        }
    }
    return PQB_OK;
}

/* The last chunk that matches must go on matching, unless its sector will be written again. */
static pqb_err find_start(download *self, uint32_t *start) {
    const uint32_t size = self->offer->size;
    uint32_t held = 0;
    PQB_TRY(match(self, &held, size, 1));
    if (held != 0 && (held % self->step == 0 || held >= size)) {
        const uint32_t end = held;
        held -= PQB_CHUNK_SIZE;
        PQB_TRY(match(self, &held, end, PQB_STEADY_READS));
    }
    *start = held >= size ? pqb_round_up(size, pqb_app_sector_size()) : held - held % self->step;
    return PQB_OK;
}

/* Leaves the plaintext in ota->chunk. */
static pqb_err fetch_once(download *self, uint32_t offset, chunk *wanted) {
    uint8_t *text = self->ota->chunk;
    PQB_TRY(describe(self, offset, wanted));
    PQB_TRY(fetch(self, pqb_blob_data_offset(self->offer->size) + offset, text, wanted->size));
    if (pqb_aead_decrypt(self->offer->key, wanted->nonce, "", 0, text, wanted->size, wanted->tag) !=
        PQB_VALID) {
        self->tag_block = NO_TAGS; /* the damage may be there */
        return PQB_ERR_DOWNLOAD_CHUNK;
    }
    return PQB_OK;
}

static pqb_err fetch_chunk(download *self, uint32_t offset, chunk *wanted) {
    pqb_err result = PQB_ERR_DOWNLOAD_CHUNK;
    for (uint32_t i = 0; i < PQB_CHUNK_ATTEMPTS && result == PQB_ERR_DOWNLOAD_CHUNK; i++) {
        result = fetch_once(self, offset, wanted);
    }
    return result;
}

/* Nothing in the flash changes before the first chunk has proved genuine. */
static pqb_err stage_blob(const pqb_download *shared) {
    download self = {.shared = shared,
                     .ota = shared->ota,
                     .offer = shared->offer,
                     .step = pqb_round_up(pqb_app_sector_size(), PQB_CHUNK_SIZE),
                     .tag_block = NO_TAGS};
    uint32_t start = 0;
    PQB_TRY(find_start(&self, &start));
    if (start >= self.offer->size) {
        return pqb_download_begin_writing(shared, start);
    }
    for (uint32_t offset = start; offset < self.offer->size; offset += PQB_CHUNK_SIZE) {
        if (offset != start && offset % self.step == 0 && pqb_download_time_is_up(shared)) {
            return PQB_ERR_DOWNLOAD_PAUSED;
        }
        chunk wanted;
        PQB_TRY(fetch_chunk(&self, offset, &wanted));
        if (offset == start) {
            PQB_TRY(pqb_download_begin_writing(shared, start));
        }
        PQB_TRY(pqb_app_stage_write(self.ota->chunk, wanted.size));
    }
    return PQB_OK;
}

static void note_staged(pqb_ota_place *place, const pqb_offer *offer) {
    pqb_copy(place->staged, offer->blob, sizeof place->staged);
    place->rejections = pqb_app_status()->rejections;
}

/* A patch that fails may first undo what a larger download has made. So a pause notes how many
 * failed, in `staged`, which is free then: as the blob's name, with that XORed into its first byte.
 * A bundle alone has no version, and no patches. */
static pqb_err stage_smallest(const pqb_download *self) {
    pqb_ota_place *place = self->ota->place;
    const pqb_offer *offer = self->offer;
    uint32_t failed = pqb_all(&offer->version, 0, sizeof offer->version) ? PQB_INDEX_ENTRIES : 0;
    if (pqb_equal(place->staged + 1, offer->blob + 1, sizeof place->staged - 1) == PQB_VALID) {
        failed = place->staged[0] ^ offer->blob[0];
    }
    pqb_err result =
        failed < PQB_INDEX_ENTRIES ? pqb_download_patched(self, &failed) : PQB_ERR_PATCH_BASE;
    if (result == PQB_ERR_PATCH_BASE) {
        failed = PQB_INDEX_ENTRIES;
        result = stage_blob(self);
    }
    if (result == PQB_ERR_DOWNLOAD_PAUSED && failed != 0) {
        note_staged(place, offer);
        place->staged[0] ^= (uint8_t)failed;
    }
    return result;
}

static pqb_err check_offer(pqb_ota *ota, const pqb_offer *offer) {
    const pqb_ota_place *place = ota->place;
    if (offer->size == 0 || !place->seeded) {
        return PQB_ERR_APP_USAGE;
    }
    if (!pqb_app_status()->may_check_in) {
        return PQB_ERR_CHECKIN_POSTPONED;
    }
    if (pqb_app_status()->trial) {
        return PQB_ERR_APP_ON_TRIAL;
    }
    if (offer->size > pqb_layout_capacity(pqb_board.flash.layout)) {
        return PQB_ERR_IMAGE_SIZE;
    }
    /* The bootloader has postponed or refused it, and another restart would end the same way. */
    return pqb_equal(place->staged, offer->blob, sizeof place->staged) == PQB_VALID ||
                   pqb_pending_is(ota, offer)
               ? PQB_ERR_DOWNLOAD_STAGED
               : PQB_OK;
}

static pqb_err download_with(pqb_err (*stage)(const pqb_download *), pqb_ota *ota,
                             const pqb_offer *offer, uint32_t awake_ms) {
    PQB_TRY(check_offer(ota, offer));
    PQB_TRY(pqb_coap_begin(&ota->coap));
    PQB_TRY(stage(&(pqb_download){ota, offer, now(ota), awake_ms}));
    PQB_TRY(pqb_pending_request(ota, offer));
    note_staged(ota->place, offer);
    return PQB_OK;
}

pqb_err pqb_ota_download(pqb_ota *ota, const pqb_offer *offer, uint32_t awake_ms) {
    return download_with(stage_smallest, ota, offer, awake_ms);
}

pqb_err pqb_ota_download_whole(pqb_ota *ota, const pqb_offer *offer, uint32_t awake_ms) {
    return download_with(stage_blob, ota, offer, awake_ms);
}
