#include "lib/attest/cache.h"

#include "lib/crypto/bytes.h"
#include "lib/store/key_ram.h"
#include "lib/store/seal.h"
#include "lib/store/tables.h"
#include "pqboot/try.h"

/* Prepared keys that do not fit the region are never written. */
static bool keys_reach(const pqb_layout *layout, pqb_mldsa_set hybrid, uint32_t start) {
    const uint32_t size = PQB_ED25519_PREPARED_SIZE + pqb_mldsa_prepared_size(hybrid) +
                          pqb_mldsa_prepared_size(PQB_MLDSA_87);
    return size + PQB_TABLE_COUNT * PQB_SEAL_SIZE > start && size <= layout->tables.size;
}

pqb_region pqb_cache_region(const pqb_layout *layout) {
    const uint32_t size = pqb_round_up(PQB_CACHE_STORED_SIZE, layout->sector_size);
    const uint32_t start = layout->tables.size - size;
    if (size > layout->tables.size || keys_reach(layout, PQB_MLDSA_44, start) ||
        keys_reach(layout, PQB_MLDSA_65, start)) {
        return (pqb_region){0, 0};
    }
    return (pqb_region){layout->tables.offset + start, size};
}

static void absorb(void *poly1305, const void *bytes, size_t size) {
    pqb_poly1305_update(poly1305, bytes, size);
}

/* `cache` takes the bytes that were checked, which on an exposed flash are a copy. */
static pqb_verdict check(pqb_job *job, pqb_source stored, pqb_source *cache) {
    if (pqb_key_ram_copy(job->device, &stored) != PQB_OK) {
        return PQB_INVALID;
    }
    *cache = pqb_source_slice(&stored, PQB_CACHE_ERA_SIZE, PQB_MLDSA44_CACHE_SIZE);
    pqb_poly1305_state poly1305;
    uint8_t seal[PQB_SEAL_SIZE];
    pqb_seal_begin(&poly1305, job->device, PQB_USE_CACHE_KEY, "", 0);
    const pqb_err result = pqb_job_absorb(job, &stored, absorb, &poly1305);
    pqb_seal_end(&poly1305, job->device, PQB_USE_CACHE_SEAL, seal);
    return result == PQB_OK
               ? pqb_equal(seal, pqb_store_state(job->store)->services.cache_seal, sizeof seal)
               : PQB_INVALID;
}

/* The seal covers what was meant to be written, not what the flash gives back. */
typedef struct {
    pqb_writer *writer;
    pqb_poly1305_state poly1305;
} sealing_writer;

static bool write_sealed(void *context, const void *bytes, uint32_t size) {
    sealing_writer *self = context;
    pqb_poly1305_update(&self->poly1305, bytes, size);
    return pqb_writer_add(self->writer, bytes, size) == PQB_OK;
}

/* A journal with no era is new, or replaces one that was lost. The old cache remembers that one. */
static uint32_t next_era(const pqb_source *stored) {
    uint32_t era = 0;
    return pqb_source_read(stored, 0, &era, PQB_CACHE_ERA_SIZE) && era != UINT32_MAX ? era + 1 : 1;
}

static pqb_err build(pqb_job *job, const pqb_source *stored) {
    const pqb_service_record *record = &pqb_store_state(job->store)->services;
    /* The journal must have the era, and no seal, before the old cache is erased. */
    PQB_TRY(pqb_store_drop_cache(job->store, record->era != 0 ? record->era : next_era(stored)));

    sealing_writer sealer = {.writer = &job->writer};
    const pqb_sink sink = {write_sealed, &sealer};
    uint8_t seal[PQB_SEAL_SIZE];
    uint8_t digest[PQB_SHA256_SIZE];
    pqb_writer_init(&job->writer, &job->device->storage, stored->base, stored->size);
    pqb_seal_begin(&sealer.poly1305, job->device, PQB_USE_CACHE_KEY, "", 0);
    const bool written = write_sealed(&sealer, &record->era, PQB_CACHE_ERA_SIZE) &&
                         pqb_mldsa44_prepare(job->seed, &sink, job->public_key, &job->mldsa) &&
                         pqb_writer_flush(&job->writer) == PQB_OK;
    pqb_seal_end(&sealer.poly1305, job->device, PQB_USE_CACHE_SEAL, seal);
    if (!written) {
        return PQB_ERR_FLASH_WRITE;
    }
    pqb_sha256(digest, job->public_key, sizeof job->public_key);
    return pqb_store_record_cache(job->store, seal, digest);
}

pqb_err pqb_cache_open(pqb_job *job, pqb_source *cache) {
    pqb_device_derive(job->seed, job->device, PQB_USE_SIGNING_KEY, "", 0);
    const pqb_region region = pqb_cache_region(job->device->layout);
    if (region.size == 0) {
        return PQB_ERR_SERVICE_NO_ROOM;
    }
    const pqb_source stored =
        pqb_storage_source(&job->device->storage, region.offset, PQB_CACHE_STORED_SIZE);
    if (!pqb_all(pqb_store_state(job->store)->services.cache_seal, 0, PQB_SEAL_SIZE)) {
        if (check(job, stored, cache) == PQB_VALID) {
            return PQB_OK;
        }
        pqb_store_note_tampering(job->store, PQB_ERR_SERVICE_CACHE);
    }
    PQB_TRY(build(job, &stored));
    return check(job, stored, cache) == PQB_VALID ? PQB_OK : PQB_ERR_SERVICE_CACHE;
}
