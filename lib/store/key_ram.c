#include "lib/store/key_ram.h"

#include "lib/crypto/bytes.h"
#include "lib/crypto/sha256.h"
#include "lib/store/seal.h"
#include "pqboot/try.h"

pqb_err pqb_key_ram_copy(const pqb_device *device, pqb_source *source) {
    uint8_t *key_ram = device->port->key_ram;
    if (key_ram == NULL) {
        return PQB_OK;
    }
    if (source->size > PQB_KEY_RAM_SIZE || !pqb_source_read(source, 0, key_ram, source->size)) {
        return PQB_ERR_FLASH_READ;
    }
    *source = pqb_source_memory(key_ram, source->size);
    return PQB_OK;
}

/* A bundle needs no seal of its own: the journal holds its digest, under the device secret. */
pqb_err pqb_key_ram_key(const pqb_keys *keys, pqb_bundle_part part, pqb_source *key) {
    const pqb_bundle *bundle = keys->bundle;
    *key = pqb_bundle_slice(bundle, part);
    if (!pqb_flash_exposed(keys->device)) {
        return PQB_OK;
    }
    uint8_t found[PQB_SHA256_SIZE];
    pqb_source body =
        pqb_source_slice(&bundle->bytes, 0, pqb_bundle_offset(&bundle->head, PQB_BUNDLE_SIGNATURE));
    PQB_TRY(pqb_key_ram_copy(keys->device, &body));
    pqb_sha256(found, body.mapped, body.size);
    *key = pqb_source_slice(&body, pqb_bundle_offset(&bundle->head, part), key->size);
    return pqb_equal(found, keys->digest, sizeof found) == PQB_VALID ? PQB_OK
                                                                     : PQB_ERR_BUNDLE_CHANGED;
}

/* Each table of each bundle has its own key, so no table passes for another. */
static void begin(const pqb_keys *keys, uint32_t number, pqb_poly1305_state *poly1305) {
    uint8_t name[PQB_SHA256_SIZE + 1];
    pqb_copy(name, keys->digest, PQB_SHA256_SIZE);
    name[PQB_SHA256_SIZE] = (uint8_t)number;
    pqb_seal_begin(poly1305, keys->device, PQB_USE_TABLE_KEY, name, sizeof name);
}

/* The seal covers what was meant to be written, not what the flash gives back. */
typedef struct {
    const pqb_sink *out;
    pqb_poly1305_state poly1305;
} sealer;

static bool pass_on(void *context, const void *data, uint32_t size) {
    sealer *self = context;
    pqb_poly1305_update(&self->poly1305, data, size);
    return self->out->write(self->out->context, data, size);
}

bool pqb_key_ram_seal(const pqb_keys *keys, uint32_t number, pqb_table_maker *make,
                      const pqb_sink *out) {
    if (!pqb_flash_exposed(keys->device)) {
        return make(keys, number, out);
    }
    sealer self = {.out = out};
    uint8_t seal[PQB_SEAL_SIZE];
    begin(keys, number, &self.poly1305);
    const bool made = make(keys, number, &(pqb_sink){pass_on, &self});
    pqb_seal_end(&self.poly1305, keys->device, PQB_USE_TABLE_SEAL, seal);
    return made && out->write(out->context, seal, sizeof seal);
}

pqb_err pqb_key_ram_check(const pqb_keys *keys, uint32_t number, pqb_source *table) {
    if (!pqb_flash_exposed(keys->device)) {
        return PQB_OK;
    }
    pqb_poly1305_state poly1305;
    uint8_t seal[PQB_SEAL_SIZE];
    PQB_TRY(pqb_key_ram_copy(keys->device, table));
    table->size -= PQB_SEAL_SIZE;
    begin(keys, number, &poly1305);
    pqb_poly1305_update(&poly1305, table->mapped, table->size);
    pqb_seal_end(&poly1305, keys->device, PQB_USE_TABLE_SEAL, seal);
    /* For a changed table this is the seal that would make it pass. */
    const pqb_verdict verdict = pqb_equal(seal, table->mapped + table->size, sizeof seal);
    pqb_wipe(seal, sizeof seal);
    return verdict == PQB_VALID ? PQB_OK : PQB_ERR_BUNDLE_TABLES;
}
