#include "tests/fleet/mock_software.h"

#include <string.h>

#include "host/base/file.h"
#include "host/fleet/release_file.h"

bool mock_read_bundle(const char *path, buffer *file, span *bytes, pqb_bundle *bundle) {
    return file_read(path, CONTAINER_MAX_FILE, file) &&
           bundle_unwrap(path, span_of(file), bytes) == PQB_OK &&
           bundle_open(path, *bytes, bundle) == PQB_OK;
}

bool mock_claim_image(const char *name, span file, pqb_claims *claims) {
    pqb_image image;
    if (image_peek(name, file, &image) != PQB_OK) {
        return false;
    }
    claims->version = image.version;
    claims->image_counter = claims->counter = image.counter;
    return hash_bytes("SHA256", file.data, image.tail_offset, claims->image);
}

bool mock_claim_files(const char *bundle_path, const char *image_path, pqb_claims *claims) {
    AUTO_BUFFER bundle_file = {0};
    AUTO_BUFFER file = {0};
    span bytes;
    pqb_bundle bundle;
    if (!mock_read_bundle(bundle_path, &bundle_file, &bytes, &bundle) ||
        !file_read(image_path, CONTAINER_MAX_FILE, &file)) {
        return false;
    }
    claims->epoch = bundle.head.epoch;
    return mock_claim_image(image_path, span_of(&file), claims) &&
           bundle_digest(&bundle, claims->bundle);
}

bool mock_blob_decrypt(hpke_suite *suite, const pqb_offer *offer, span blob, buffer *plain) {
    const size_t start = (((offer->size + 1023) / 1024 * 16) + 1023) / 1024 * 1024;
    bool opened = blob.size == start + offer->size;
    for (uint32_t at = 0; opened && at < offer->size; at += 1024) {
        const size_t size = offer->size - at < 1024 ? offer->size - at : 1024;
        const uint32_t nonce[] = {at / 1024, offer->size, 1};
        uint8_t chunk[1024 + 16];
        aead_key key;
        memcpy(key.key, offer->key, sizeof key.key);
        memcpy(key.nonce, nonce, sizeof nonce);
        memcpy(chunk, blob.data + start + at, size);
        memcpy(chunk + size, blob.data + at / 1024 * 16, 16);
        opened = aead_decrypt(suite, &key, HPKE_EMPTY, (hpke_bytes){chunk, size + 16},
                              buffer_extend(plain, 0, size));
    }
    return opened;
}
