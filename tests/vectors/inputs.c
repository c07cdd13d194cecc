/* Awkward ways to present a record's bytes. */
#include <string.h>

#include "tests/vectors/runner.h"

vector_bytes vector_shifted(vector_bytes bytes, uint32_t offset) {
    uint8_t *copy = (uint8_t *)vector_allocate(offset + bytes.size) + offset;
    memcpy(copy, bytes.data, bytes.size);
    return (vector_bytes){copy, bytes.size};
}

static bool read_bytes(void *context, uint32_t address, void *out, uint32_t size) {
    memcpy(out, (const uint8_t *)context + address, size);
    return true;
}

pqb_source vector_unmapped(vector_bytes bytes) {
    return (pqb_source){.read = read_bytes, .context = bytes.data, .size = bytes.size};
}

void vector_feed(vector_bytes bytes, uint32_t way,
                 void (*update)(void *state, const void *data, size_t size), void *state) {
    static const uint32_t longest_piece[VECTOR_WAYS] = {UINT16_MAX, UINT16_MAX, 2, 70, 400};
    vector_bytes rest = vector_shifted(bytes, way % 4);
    uint32_t random = bytes.size + way;
    do {
        random = random * 1664525U + 1013904223U;
        uint32_t size = (random >> 16) % (longest_piece[way] + 1);
        size = size < rest.size ? size : rest.size;
        update(state, rest.data, size);
        rest.data += size;
        rest.size -= size;
    } while (rest.size > 0);
}
