#include "lib/attest/job.h"

#include "lib/crypto/bytes.h"

pqb_err pqb_job_absorb(pqb_job *job, const pqb_source *source,
                       void (*absorb)(void *state, const void *bytes, size_t size), void *state) {
    for (uint32_t done = 0; done < source->size; done += sizeof job->block) {
        const uint32_t size = pqb_min(source->size - done, sizeof job->block);
        const void *bytes = pqb_source_view(source, done, job->block, size);
        if (bytes == NULL) {
            return PQB_ERR_FLASH_READ;
        }
        absorb(state, bytes, size);
    }
    job->device->meter.flash_read += source->size;
    return PQB_OK;
}

static void absorb_sha256(void *hash, const void *bytes, size_t size) {
    pqb_sha256_update(hash, bytes, size);
}

pqb_err pqb_job_hash(pqb_job *job, const pqb_source *source, pqb_sha256_state *hash) {
    return pqb_job_absorb(job, source, absorb_sha256, hash);
}
