/* A sink that fills a range of memory, and fails past its end. */
#ifndef PQB_TESTS_ED25519_MEMORY_SINK_H
#define PQB_TESTS_ED25519_MEMORY_SINK_H

#include <string.h>

#include "lib/crypto/source.h"

typedef struct {
    uint8_t *next;
    uint32_t room;
} memory_sink;

static inline bool memory_sink_write(void *context, const void *data, uint32_t size) {
    memory_sink *sink = context;
    if (size > sink->room) {
        return false;
    }
    memcpy(sink->next, data, size);
    sink->next += size;
    sink->room -= size;
    return true;
}

#endif
