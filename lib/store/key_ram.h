/* Keys in a flash that an attacker can reach, and can change between two reads. A port with such a
 * flash lends RAM for keys. Whatever a check or a signature rests on is copied there once, and
 * the copy is authenticated and used. The key RAM holds one thing at a time, and nothing secret.
 * Without key RAM, these functions leave everything where it lies. */
#ifndef PQB_LIB_STORE_KEY_RAM_H
#define PQB_LIB_STORE_KEY_RAM_H

#include "lib/store/bundles.h"

static inline bool pqb_flash_exposed(const pqb_device *device) {
    return device->port->key_ram != NULL;
}

/* Points `source` at a copy of itself, which the caller must authenticate. */
pqb_err pqb_key_ram_copy(const pqb_device *device, pqb_source *source);

/* One of a bundle's keys. */
pqb_err pqb_key_ram_key(const pqb_keys *keys, pqb_bundle_part part, pqb_source *key);

/* Writes table `number` of these keys. */
typedef bool pqb_table_maker(const pqb_keys *keys, uint32_t number, const pqb_sink *out);

/* Has `make` write its table to `out`, and adds the table's seal. */
bool pqb_key_ram_seal(const pqb_keys *keys, uint32_t number, pqb_table_maker *make,
                      const pqb_sink *out);

/* Checks what pqb_key_ram_seal wrote, and points `table` at the table alone. */
pqb_err pqb_key_ram_check(const pqb_keys *keys, uint32_t number, pqb_source *table);

#endif
