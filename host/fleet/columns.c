#include "host/fleet/columns.h"

#include <endian.h>

void values_append(buffer *bytes, const db_value *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint64_t number = htole64((uint64_t)values[i].number);
        const bool is_number = values[i].bytes == NULL;
        buffer_append(bytes, is_number ? &number : values[i].bytes,
                      is_number ? sizeof number : values[i].size);
    }
}

void ids_append(const fleet *self, const device_id *ids, size_t count, buffer *sql) {
    buffer_printf(sql, count != 0 ? "(" : "(NULL");
    for (size_t i = 0; i < count; i++) {
        buffer_append(sql, ",", i != 0);
        db_append_bytes(self->db, ids[i].bytes, sizeof ids[i].bytes, sql);
    }
    buffer_printf(sql, ")");
}
