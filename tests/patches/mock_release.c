#include "tests/patches/mock_release.h"

#include <string.h>

#include "host/fleet/blob.h"
#include "host/provision/json_file.h"
#include "lib/crypto/sha256.h"
#include "tests/sim/sim.h"

mock_release mock;
static pqb_ota_place place;

WRAP(pqb_coap_begin);
WRAP(pqb_coap_fetch);

pqb_err __wrap_pqb_coap_begin(pqb_coap *coap) {
    (void)coap;
    return PQB_OK;
}

pqb_err __wrap_pqb_coap_fetch(pqb_coap *coap, const pqb_coap_request *request) {
    (void)coap;
    uint8_t name[PQB_PATCH_NAME_SIZE];
    assert_true(hex_parse(strchr(request->path, '/') + 1, name, sizeof name));
    assert_true(request->offset % PQB_CHUNK_SIZE == 0 && request->reply_size <= PQB_CHUNK_SIZE);
    if (++mock.fetches == mock.times_out) {
        return PQB_ERR_COAP_TIMEOUT;
    }
    for (mock_resource *next = mock.resources; next < mock.resources + MOCK_RESOURCES; next++) {
        if (memcmp(next->name, name, sizeof name) != 0 || request->offset >= next->bytes.size) {
            continue;
        }
        next->fetched += pqb_min((uint32_t)next->bytes.size - request->offset, PQB_CHUNK_SIZE);
        if (request->offset + request->reply_size > next->bytes.size) {
            return PQB_ERR_COAP_REPLY;
        }
        memcpy(request->reply, next->bytes.data + request->offset, request->reply_size);
        return PQB_OK;
    }
    return PQB_ERR_COAP_REFUSED;
}

void mock_offer(span file) {
    for (size_t i = 0; i < MOCK_RESOURCES; i++) {
        buffer_free(&mock.resources[i].bytes);
    }
    mock = (mock_release){.file = file,
                          .offer = {.size = (uint32_t)file.size, .version = {.major = 2}}};
    mock_resource *blob = &mock.resources[MOCK_BLOB];
    assert_true(blob_make(file, mock.offer.key, &blob->bytes));
    pqb_sha256(blob->name, blob->bytes.data, blob->bytes.size);
    memcpy(mock.offer.blob, blob->name, sizeof mock.offer.blob);
    pqb_patch_name(mock.resources[MOCK_INDEX].name, mock.offer.key, NULL);
}

void mock_add_patch(span base, span patch) {
    const uint8_t *key = mock.offer.key;
    mock_resource *served = &mock.resources[MOCK_PATCHES + mock.patch_count];
    patch_entry *entry = &mock.entries[mock.patch_count++];
    buffer *index = &mock.resources[MOCK_INDEX].bytes;
    entry->base_mark = patch_base_mark(base);
    buffer_free(index);
    assert_true(patch_encrypt(key, mock.file, patch, entry, &served->bytes) &&
                patch_index_encrypt(key, mock.file, mock.entries, mock.patch_count, index));
    pqb_patch_name(served->name, key, entry->id);
}

uint32_t mock_take_fetched(void) {
    uint32_t total = 0;
    for (size_t i = 0; i < MOCK_RESOURCES; i++) {
        total += mock.resources[i].fetched;
        mock.resources[i].fetched = 0;
    }
    return total;
}

static uint32_t milliseconds(void *context) {
    (void)context;
    return mock.fetches + sim.operations;
}

static pqb_err download(const void *awake_ms) {
    static const pqb_link link = {.milliseconds = milliseconds};
    static pqb_ota ota;
    pqb_ota_init(&ota, &link, &(pqb_coap_settings)PQB_COAP_DEFAULTS, &place);
    return pqb_ota_download(&ota, &mock.offer, *(const uint32_t *)awake_ms);
}

pqb_err mock_download(uint32_t awake_ms) {
    static bool slept;
    place = slept ? place : (pqb_ota_place){.seeded = true};
    const pqb_err result = sim_run(download, &awake_ms);
    slept = result == PQB_ERR_DOWNLOAD_PAUSED;
    return result;
}

bool mock_is_staged(void) {
    const pqb_storage storage = {&sim.port.flash, &sim.boot.device.meter};
    AUTO_BUFFER held = {0};
    return nor_read(&sim.device.flash, SIM_LAYOUT->secondary.offset,
                    buffer_extend(&held, 0, mock.file.size), (uint32_t)mock.file.size) &&
           memcmp(held.data, mock.file.data, held.size) == 0 &&
           pqb_mark_is_set(&storage, SIM_LAYOUT->secondary, PQB_MARK_MAGIC);
}
