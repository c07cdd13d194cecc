#include "lib/attest/evidence.h"

#include "lib/attest/cache.h"
#include "lib/attest/random.h"
#include "lib/crypto/bytes.h"
#include "pqboot/try.h"

static pqb_err measure(pqb_job *job, uint8_t digest[PQB_SHA256_SIZE]) {
    const pqb_image_record *admitted = &pqb_store_state(job->store)->image;
    if (job->argument == PQB_MEASURE_AT_BOOT) {
        pqb_copy(digest, admitted->sha256, PQB_SHA256_SIZE);
        return PQB_OK;
    }
    const pqb_source image =
        pqb_storage_source(&job->device->storage, job->device->layout->primary.offset,
                           admitted->size - PQB_IMAGE_TAIL_SIZE);
    pqb_sha256_state hash;
    pqb_sha256_init(&hash);
    PQB_TRY(pqb_job_hash(job, &image, &hash));
    pqb_sha256_final(&hash, digest);
    return PQB_OK;
}

static pqb_err collect(pqb_job *job, pqb_claims *claims) {
    const pqb_state *state = pqb_store_state(job->store);
    const pqb_status *status = job->service->status;
    pqb_copy(claims->nonce.bytes, job->input, job->input_size);
    claims->nonce.size = job->input_size;
    pqb_copy(claims->id, state->services.id, sizeof claims->id);
    claims->measure = job->argument;
    claims->version = status->version;
    claims->image_counter = state->image.counter;
    claims->counter = state->counter;
    pqb_copy(claims->bundle, state->bundle.digest, sizeof claims->bundle);
    claims->epoch = state->bundle.rank & PQB_MAX_EPOCH;
    claims->spare_root = state->bundle.rank > PQB_MAX_EPOCH;
    claims->bootloader = PQB_BOOTLOADER_VERSION;
    claims->bootloader.build = job->device->port->revision;
    claims->trial = status->trial;
    claims->last_failure = state->last_failure;
    pqb_copy(claims->reverted, state->reverted, sizeof claims->reverted);
    claims->handoff = job->service->handoff;
    pqb_copy(&claims->pmp, job->service->pmp, sizeof claims->pmp);
    claims->mode = status->mode;
    claims->threat = pqb_store_threat(job->store, job->service->inputs->threat);
    claims->stored_threat = state->threat;
    claims->battery = status->battery - status->battery % (uint32_t)PQB_BATTERY_BAND;
    claims->development = job->service->inputs->development;
    claims->raised = state->raised;
    pqb_copy(claims->rejection.label, state->rejection.label, PQB_LABEL_SIZE);
    claims->rejection.reason = state->rejection.reason;
    claims->rejection.reverted = state->rejection.reverted;
    claims->rejection.count = state->rejection.count;
    claims->faults.count = status->faults.count;
    claims->faults.cause = status->faults.cause;
    claims->faults.address = status->faults.address;
    PQB_TRY(pqb_random_advance(job));
    claims->sequence = job->draw.counter;
    claims->bootloader.revision |= (uint16_t)job->draw.ratchet;
    return measure(job, claims->image);
}

static pqb_err sign(pqb_job *job, const pqb_source *cache, const pqb_cose_sign1 *message) {
    pqb_cbor_writer writer = {.out = job->signed_part, .capacity = sizeof job->signed_part};
    pqb_cose_write_signed_part(&writer, message);
    if (writer.overflow) {
        return PQB_ERR_SERVICE_REQUEST;
    }
    PQB_TRY(pqb_random_draw(job, writer.out, writer.size));
    const pqb_mldsa_piece piece = {writer.out, writer.size};
    return pqb_mldsa44_sign(job->seed, cache, "", 0, &piece, 1, job->random.signing, job->signature,
                            &job->mldsa)
               ? PQB_OK
               : PQB_ERR_SERVICE_CACHE;
}

pqb_err pqb_evidence_make(pqb_job *job, pqb_cbor_writer *token) {
    if (job->argument != PQB_MEASURE_AT_BOOT && job->argument != PQB_MEASURE_FRESH) {
        return PQB_ERR_SERVICE_REQUEST;
    }
    pqb_source cache;
    PQB_TRY(pqb_cache_open(job, &cache));
    PQB_TRY(collect(job, &job->claims));

    pqb_cbor_writer payload = {.out = job->payload, .capacity = sizeof job->payload};
    pqb_claims_write(&payload, &job->claims);
    if (payload.overflow) {
        return PQB_ERR_SERVICE_REQUEST;
    }
    const pqb_cose_sign1 message = {(const uint8_t *)PQB_COSE_MLDSA44,
                                    PQB_COSE_MLDSA44_SIZE,
                                    payload.out,
                                    payload.size,
                                    job->signature,
                                    sizeof job->signature};
    PQB_TRY(sign(job, &cache, &message));
    pqb_cose_write(token, &message);
    return token->overflow ? PQB_ERR_SERVICE_REQUEST : PQB_OK;
}

pqb_err pqb_evidence_answer(pqb_job *job) {
    pqb_cbor_writer token = {.out = job->answer, .capacity = PQB_EVIDENCE_MAX};
    PQB_TRY(pqb_evidence_make(job, &token));
    job->answer_size = token.size;
    return PQB_OK;
}
