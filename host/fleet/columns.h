/* The columns that several tables share, and how a query collects its rows. */
#ifndef PQB_HOST_FLEET_COLUMNS_H
#define PQB_HOST_FLEET_COLUMNS_H

#include "host/fleet/fleet.h"

/* A record's FIELDS macro lists its columns for either direction. */
#define AS_IN(fields, record) fields(DB_NUMBER, DB_BYTES, record)
#define AS_OUT(fields, record) fields(DB_TO_NUMBER, DB_TO_BYTES, record)

#define SOFTWARE_COLUMNS(table)                                                                    \
    table "image, " table "bundle, " table "version, " table "counter, " table "rank"
#define SOFTWARE_FIELDS(number, bytes, s)                                                          \
    bytes((s).image), bytes((s).bundle), number((s).version), number((s).counter), number((s).rank)

#define IMAGE_KEYS_FIELDS(bytes, k) bytes((k).ed25519), bytes((k).mldsa)
#define KEYS_COLUMNS "ed25519_key, mldsa_keys, server_key, root_key"
#define KEYS_FIELDS(number, bytes, k)                                                              \
    IMAGE_KEYS_FIELDS(bytes, (k).image), bytes((k).server), bytes((k).root)

/* Appends the values as bytes, for a digest. */
void values_append(buffer *bytes, const db_value *values, size_t count);
#define VALUES_APPEND(bytes, ...)                                                                  \
    values_append((bytes), (const db_value[]){__VA_ARGS__},                                        \
                  sizeof((const db_value[]){__VA_ARGS__}) / sizeof(db_value))

/* Appends "(ID, ID, ...)" to a statement. */
void ids_append(const fleet *self, const device_id *ids, size_t count, buffer *sql);

typedef struct {
    buffer *rows;
    const void *row;
    size_t size;
} collector;

static inline void collect(void *context) {
    const collector *into = context;
    buffer_append(into->rows, into->row, into->size);
}

/* For DB_RUN: appends `record` to the buffer after each row. */
#define DB_COLLECT(record, into)                                                                   \
    .visit = collect, .context = &(collector) {                                                    \
        (into), &(record), sizeof(record)                                                          \
    }

#endif
