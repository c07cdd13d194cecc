#include "lib/store/tables.h"

#include "lib/store/key_ram.h"
#include "pqboot/try.h"

static pqb_mldsa_set hybrid_set(const pqb_boot *boot) {
    return (pqb_mldsa_set)boot->bundle.head.hybrid_set;
}

static uint32_t table_offset(const pqb_boot *boot, pqb_table table) {
    const uint32_t sizes[PQB_TABLE_COUNT] = {PQB_ED25519_PREPARED_SIZE,
                                             pqb_mldsa_prepared_size(hybrid_set(boot)),
                                             pqb_mldsa_prepared_size(PQB_MLDSA_87)};
    uint32_t offset = 0;
    for (uint32_t i = 0; i < table && i < PQB_TABLE_COUNT; i++) {
        offset += sizes[i] + (pqb_flash_exposed(boot) ? PQB_KEY_RAM_SEAL_SIZE : 0);
    }
    return offset;
}

pqb_err pqb_tables_get(const pqb_boot *boot, pqb_table table, pqb_source *out) {
    const uint32_t start = table_offset(boot, table);
    *out = pqb_storage_source(&boot->storage, boot->layout->tables.offset + start,
                              table_offset(boot, (pqb_table)(table + 1)) - start);
    return pqb_key_ram_unseal(boot, table, out);
}

static bool write_table(void *writer, const void *data, uint32_t size) {
    return pqb_writer_add(writer, data, size) == PQB_OK;
}

static bool make_table(pqb_boot *boot, uint32_t table, const pqb_sink *out) {
    if (table == PQB_TABLE_ED25519) {
        return pqb_ed25519_prepare(boot->bundle.head.ed25519_key, out, &boot->room->ed25519);
    }
    const bool hybrid = table == PQB_TABLE_HYBRID;
    pqb_source key;
    return pqb_key_ram_key(boot, &boot->bundle, boot->state.bundle.digest,
                           hybrid ? PQB_BUNDLE_HYBRID_KEY : PQB_BUNDLE_PQC_KEY, &key) == PQB_OK &&
           pqb_mldsa_prepare(hybrid ? hybrid_set(boot) : PQB_MLDSA_87, &key, out,
                             &boot->room->mldsa);
}

static bool build(pqb_boot *boot) {
    pqb_writer writer;
    pqb_writer_init(&writer, &boot->storage, boot->layout->tables.offset,
                    boot->layout->tables.size);
    const pqb_sink sink = {write_table, &writer};
    for (uint32_t table = 0; table < PQB_TABLE_COUNT; table++) {
        if (!pqb_key_ram_seal(boot, table, make_table, &sink)) {
            return false;
        }
    }
    return pqb_writer_flush(&writer) == PQB_OK;
}

pqb_err pqb_tables_ensure(pqb_boot *boot) {
    if (pqb_tables_ready(boot) || boot->state.tables == PQB_TABLES_UNWRITABLE ||
        table_offset(boot, PQB_TABLE_COUNT) > boot->layout->tables.size) {
        return PQB_OK;
    }
    /* The journal must have stopped naming the old tables before they are erased. */
    boot->state.tables = 0;
    PQB_TRY(pqb_commit(boot));
    const pqb_work before = pqb_charge_to(boot, PQB_WORK_PREPARE);
    boot->state.tables = build(boot) ? PQB_TABLES_VERSION : PQB_TABLES_UNWRITABLE;
    pqb_charge_to(boot, before);
    return PQB_OK;
}
