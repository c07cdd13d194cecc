#include "lib/store/bundles.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/sha256.h"
#include "pqboot/try.h"

static void digest_head(const pqb_bundle *bundle, uint8_t out[16]) {
    uint8_t digest[PQB_SHA256_SIZE];
    pqb_sha256(digest, &bundle->head, sizeof bundle->head);
    pqb_copy(out, digest, 16);
}

pqb_err pqb_bundles_describe(const pqb_bundle *bundle, const pqb_root_key roots[PQB_ROOT_COUNT],
                             pqb_bundle_record *record) {
    pqb_fill(record, 0, sizeof *record);
    PQB_TRY(pqb_bundle_verify(bundle, roots, record->digest, &record->rank));
    digest_head(bundle, record->head_digest);
    record->present = 1;
    return PQB_OK;
}

pqb_err pqb_bundles_open(pqb_device *device, const pqb_bundle_record *record, uint32_t staged_at,
                         pqb_bundle *bundle) {
    if (!record->present) {
        return PQB_ERR_BUNDLE_NEEDED;
    }
    const pqb_region region = record->slot == PQB_BUNDLE_STAGED
                                  ? (pqb_region){staged_at, UINT16_MAX}
                                  : device->layout->bundles[record->slot & 1];
    const pqb_source source = pqb_storage_source(&device->storage, region.offset, region.size);
    PQB_TRY(pqb_bundle_open(bundle, &source));
    device->meter.flash_read += sizeof bundle->head;
    uint8_t digest[sizeof record->head_digest];
    digest_head(bundle, digest);
    return pqb_equal(digest, record->head_digest, sizeof digest) == PQB_VALID
               ? PQB_OK
               : PQB_ERR_BUNDLE_CHANGED;
}
