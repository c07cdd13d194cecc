/* Reading and writing data that is too large for RAM: keys, tables and signatures in flash. */
#ifndef PQB_LIB_CRYPTO_SOURCE_H
#define PQB_LIB_CRYPTO_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

/* `size` bytes. They are at `mapped` if the processor can address them; otherwise `mapped` is NULL
 * and `read` fetches them, from address `base` onward. */
typedef struct {
    const uint8_t *mapped;
    bool (*read)(void *context, uint32_t address, void *out, uint32_t size);
    void *context;
    uint32_t base;
    uint32_t size;
} pqb_source;

/* Takes data in order, in pieces of any size. */
typedef struct {
    bool (*write)(void *context, const void *data, uint32_t size);
    void *context;
} pqb_sink;

pqb_source pqb_source_memory(const void *bytes, uint32_t size);

/* A part of `source`; empty if the range is not inside it. */
pqb_source pqb_source_slice(const pqb_source *source, uint32_t offset, uint32_t size);

/* Copies a range to `out`. False if it is not inside the source, or the read fails. */
bool pqb_source_read(const pqb_source *source, uint32_t offset, void *out, uint32_t size);

/* A range in place if the source is mapped, else copied to `scratch`. NULL on failure. */
const void *pqb_source_view(const pqb_source *source, uint32_t offset, void *scratch,
                            uint32_t size);

#endif
