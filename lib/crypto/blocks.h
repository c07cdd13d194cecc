/* Cuts a message that arrives in pieces into the whole blocks that a kernel takes. */
#ifndef PQB_LIB_CRYPTO_BLOCKS_H
#define PQB_LIB_CRYPTO_BLOCKS_H

#include "lib/crypto/bytes.h"

typedef struct {
    void (*run)(void *state, const uint8_t *blocks, size_t count);
    uint32_t block_size;
    uint32_t alignment; /* that `run` needs of its blocks */
} pqb_block_kernel;

/* Runs the kernel over `data`, in place where it can. The first `used` bytes of `block` precede
 * the data, and what is left over ends up there. Inline, so that the kernel is called directly. */
static inline void pqb_blocks_feed(pqb_block_kernel kernel, void *state, uint8_t *block,
                                   size_t used, const uint8_t *data, size_t size) {
    while (size > 0) {
        const size_t room = kernel.block_size - used;
        size_t taken = size < room ? size : room;
        if (taken == kernel.block_size && (uintptr_t)data % kernel.alignment == 0) {
            taken = size - size % kernel.block_size;
            kernel.run(state, data, size / kernel.block_size);
        } else {
            pqb_copy(block + used, data, taken);
            if (taken == room) {
                kernel.run(state, block, 1);
            }
        }
        used = 0;
        data += taken;
        size -= taken;
    }
}

#endif
