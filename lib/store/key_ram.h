/* Keys in a flash that an attacker can reach, and can change between two reads. A port with such a
 * flash lends RAM for keys. Whatever a check or a signature rests on is copied there once, and
 * the copy is authenticated and used. The key RAM holds one thing at a time, and nothing secret.
 * Without key RAM, these functions leave everything where it lies. */
#ifndef PQB_LIB_STORE_KEY_RAM_H
#define PQB_LIB_STORE_KEY_RAM_H

#include "firmware/bootloader/context.h"

enum {
    PQB_KEY_RAM_SEAL_SIZE = 32
};

static inline bool pqb_flash_exposed(const pqb_boot *boot) {
    return boot->port->key_ram != NULL;
}

/* Points `source` at a copy of itself, which the caller must authenticate. */
pqb_err pqb_key_ram_copy(const pqb_boot *boot, pqb_source *source);

/* One of the keys of the bundle with this digest, which the journal or the root key vouches for. */
pqb_err pqb_key_ram_key(const pqb_boot *boot, const pqb_bundle *bundle, const uint8_t digest[32],
                        pqb_bundle_part part, pqb_source *key);

/* Writes table `number` of the bundle in use. */
typedef bool pqb_table_maker(pqb_boot *boot, uint32_t number, const pqb_sink *out);

/* Has `make` write its table to `out`, and adds the table's seal. */
bool pqb_key_ram_seal(pqb_boot *boot, uint32_t number, pqb_table_maker *make, const pqb_sink *out);

/* Takes what pqb_key_ram_seal wrote, and points `table` at the table alone. */
pqb_err pqb_key_ram_unseal(const pqb_boot *boot, uint32_t number, pqb_source *table);

#endif
