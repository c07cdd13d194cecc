/* Decodes raw LZMA1 with lc = lp = pb = 0, a window of 4 KiB and an end marker, one packet at a
 * time. Its input may be hostile. The names are those of the LZMA specification. */
#ifndef PQB_LIB_FORMAT_LZMA_DECODER_H
#define PQB_LIB_FORMAT_LZMA_DECODER_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PQB_LZMA_WINDOW = 4096,
    /* The stream's first 5 bytes, and the 20 that its longest packet can take, fit in this. */
    PQB_LZMA_LOOKAHEAD = 32,
    PQB_LZMA_PROBABILITIES = 1775,
    PQB_LZMA_END = 0,
    PQB_LZMA_DAMAGED = -1,
};

typedef struct {
    uint32_t range; /* 0 until the first packet */
    uint32_t code;
    uint32_t state;
    uint32_t reps[4];  /* the latest distances, less one */
    uint32_t given;    /* bytes of input */
    uint32_t taken;    /* more than `given` once the input has run out */
    uint32_t produced; /* bytes of output */
    uint8_t input[PQB_LZMA_LOOKAHEAD];
    uint16_t probabilities[PQB_LZMA_PROBABILITIES];
    uint8_t window[PQB_LZMA_WINDOW];
} pqb_lzma;

void pqb_lzma_begin(pqb_lzma *self);

static inline bool pqb_lzma_is_full(const pqb_lzma *self) {
    return self->given - self->taken == PQB_LZMA_LOOKAHEAD;
}

/* It must not be full. */
static inline void pqb_lzma_give(pqb_lzma *self, uint8_t byte) {
    self->input[self->given++ % PQB_LZMA_LOOKAHEAD] = byte;
}

/* Decodes a packet, once it is full or has been given the whole stream. Returns how many bytes that
 * produced, or else PQB_LZMA_END or PQB_LZMA_DAMAGED, after which it must begin again. */
int32_t pqb_lzma_next(pqb_lzma *self);

/* The latest byte of output is at distance 1. */
static inline uint8_t pqb_lzma_output(const pqb_lzma *self, uint32_t distance) {
    return self->window[(self->produced - distance) % PQB_LZMA_WINDOW];
}

#endif
