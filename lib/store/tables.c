#include "lib/store/tables.h"

#include "lib/store/edit.h"
#include "lib/store/key_ram.h"
#include "lib/store/seal.h"
#include "pqboot/try.h"

static pqb_mldsa_set hybrid_set(const pqb_keys *keys) {
    return (pqb_mldsa_set)keys->bundle->head.hybrid_set;
}

static uint32_t table_offset(const pqb_keys *keys, pqb_table table) {
    const uint32_t sizes[PQB_TABLE_COUNT] = {PQB_ED25519_PREPARED_SIZE,
                                             pqb_mldsa_prepared_size(hybrid_set(keys)),
                                             pqb_mldsa_prepared_size(PQB_MLDSA_87)};
    uint32_t offset = 0;
    for (uint32_t i = 0; i < table && i < PQB_TABLE_COUNT; i++) {
        offset += sizes[i] + (pqb_flash_exposed(keys->device) ? PQB_SEAL_SIZE : 0);
    }
    return offset;
}

pqb_err pqb_tables_get(const pqb_keys *keys, pqb_table table, pqb_source *out) {
    const uint32_t start = table_offset(keys, table);
    *out = pqb_storage_source(&keys->device->storage, keys->device->layout->tables.offset + start,
                              table_offset(keys, (pqb_table)(table + 1)) - start);
    return pqb_key_ram_check(keys, table, out);
}

pqb_verdict pqb_tables_verify_ed25519(const pqb_source *table,
                                      const uint8_t signature[PQB_ED25519_SIGNATURE_SIZE],
                                      const void *message, size_t message_size) {
    return pqb_ed25519_verify(table, signature, message, message_size);
}

pqb_verdict pqb_tables_verify_mldsa(pqb_mldsa_set set, const pqb_source *table, const void *context,
                                    size_t context_size, const void *message, size_t message_size,
                                    pqb_mldsa_work *work) {
    return pqb_mldsa_verify(set, table, context, context_size, message, message_size, work);
}

static bool write_table(void *writer, const void *data, uint32_t size) {
    return pqb_writer_add(writer, data, size) == PQB_OK;
}

static bool make_table(const pqb_keys *keys, uint32_t table, const pqb_sink *out) {
    pqb_scratch *scratch = keys->device->scratch;
    if (table == PQB_TABLE_ED25519) {
        return pqb_ed25519_prepare(keys->bundle->head.ed25519_key, out, &scratch->ed25519);
    }
    const bool hybrid = table == PQB_TABLE_HYBRID;
    pqb_source key;
    return pqb_key_ram_key(keys, hybrid ? PQB_BUNDLE_HYBRID_KEY : PQB_BUNDLE_PQC_KEY, &key) ==
               PQB_OK &&
           pqb_mldsa_prepare(hybrid ? hybrid_set(keys) : PQB_MLDSA_87, &key, out, &scratch->mldsa);
}

static bool build(const pqb_keys *keys) {
    const pqb_region *region = &keys->device->layout->tables;
    pqb_writer writer;
    pqb_writer_init(&writer, &keys->device->storage, region->offset, region->size);
    /* A block may reach past the tables, but not into the signing cache at the region's end. */
    writer.ahead -= pqb_min(region->size,
                            pqb_round_up(PQB_CACHE_STORED_SIZE, keys->device->layout->sector_size));
    const pqb_sink sink = {write_table, &writer};
    for (uint32_t table = 0; table < PQB_TABLE_COUNT; table++) {
        if (!pqb_key_ram_seal(keys, table, make_table, &sink)) {
            return false;
        }
    }
    return pqb_writer_flush(&writer) == PQB_OK;
}

pqb_err pqb_tables_ensure(pqb_store *store) {
    pqb_state *state = pqb_store_edit(store);
    const pqb_keys keys = pqb_store_keys(store);
    if (pqb_tables_ready(state) || state->tables == PQB_TABLES_UNWRITABLE ||
        table_offset(&keys, PQB_TABLE_COUNT) > keys.device->layout->tables.size) {
        return PQB_OK;
    }
    /* The journal must have stopped naming the old tables before they are erased. */
    pqb_store_forget_tables(store);
    PQB_TRY(pqb_store_commit(store));
    const pqb_work before = pqb_charge_to(keys.device, PQB_WORK_PREPARE);
    state->tables = build(&keys) ? PQB_TABLES_VERSION : PQB_TABLES_UNWRITABLE;
    pqb_charge_to(keys.device, before);
    return PQB_OK;
}
