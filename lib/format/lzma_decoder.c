#include "lib/format/lzma_decoder.h"

#include <stddef.h>

#include "lib/crypto/bytes.h"

#define END_MARKER UINT32_MAX

enum {
    STATES = 12,
    LITERAL_STATES = 7, /* in these, the last packet was a literal */
    MODEL_BITS = 11,
    MOVE_BITS = 5,
    TOP = 1 << 24,
    MIN_LENGTH = 2,
    FIRST_DIRECT_SLOT = 14,
    ALIGN_BITS = 4,
};

/* Where each model starts among the probabilities. A tree of n bits has 2^n, the first unused. */
enum {
    LENGTH_CHOICE = 0,
    LENGTH_LOW = 2,
    LENGTH_MIDDLE = LENGTH_LOW + 8,
    LENGTH_HIGH = LENGTH_MIDDLE + 8,
    LENGTH_MODEL_SIZE = LENGTH_HIGH + 256,

    IS_MATCH = 0,
    IS_REP = IS_MATCH + STATES,
    IS_REP_G0 = IS_REP + STATES, /* then G1 and G2 */
    IS_REP0_LONG = IS_REP_G0 + 3 * STATES,
    MATCH_LENGTH = IS_REP0_LONG + STATES,
    REP_LENGTH = MATCH_LENGTH + LENGTH_MODEL_SIZE,
    SLOT = REP_LENGTH + LENGTH_MODEL_SIZE,
    SHORT_DISTANCE = SLOT + 4 * 64,
    ALIGN = SHORT_DISTANCE + 1 + 128 - FIRST_DIRECT_SLOT,
    LITERAL = ALIGN + (1 << ALIGN_BITS),
    MODELS_END = LITERAL + 3 * 256,
};
_Static_assert((int)MODELS_END == (int)PQB_LZMA_PROBABILITIES, "every model has its room");

void pqb_lzma_begin(pqb_lzma *self) {
    pqb_fill(self, 0, offsetof(pqb_lzma, probabilities));
    for (uint32_t i = 0; i < PQB_LZMA_PROBABILITIES; i++) {
        self->probabilities[i] = 1 << (MODEL_BITS - 1);
    }
}

static void shift_in(pqb_lzma *self) {
    self->code = self->code << 8 | self->input[self->taken++ % PQB_LZMA_LOOKAHEAD];
}

static void set_range(pqb_lzma *self, uint32_t range) {
    if (range < TOP) {
        range <<= 8;
        shift_in(self);
    }
    self->range = range;
}

static uint32_t bit(pqb_lzma *self, uint32_t model) {
    uint16_t *probability = &self->probabilities[model];
    const uint32_t bound = (self->range >> MODEL_BITS) * *probability;
    if (self->code < bound) {
        *probability += (uint16_t)(((1U << MODEL_BITS) - *probability) >> MOVE_BITS);
        set_range(self, bound);
        return 0;
    }
    *probability -= *probability >> MOVE_BITS;
    self->code -= bound;
    set_range(self, self->range - bound);
    return 1;
}

static uint32_t direct_bits(pqb_lzma *self, uint32_t count) {
    uint32_t value = 0;
    while (count-- != 0) {
        const uint32_t half = self->range >> 1;
        value <<= 1;
        if (self->code >= half) {
            self->code -= half;
            value |= 1;
        }
        set_range(self, half);
    }
    return value;
}

/* `leaves` is a power of two. */
static uint32_t tree(pqb_lzma *self, uint32_t model, uint32_t leaves) {
    uint32_t node = 1;
    while (node < leaves) {
        node = node << 1 | bit(self, model + node);
    }
    return node - leaves;
}

static uint32_t reverse_tree(pqb_lzma *self, uint32_t model, uint32_t bits) {
    uint32_t value = 0;
    for (uint32_t i = 0, node = 1; i < bits; i++) {
        node = node << 1 | bit(self, model + node);
        value |= (node & 1) << i;
    }
    return value;
}

/* After a match, the byte that would have continued it is the context, while the bits agree. */
static uint8_t literal(pqb_lzma *self) {
    bool agrees = self->state >= LITERAL_STATES;
    uint32_t match = agrees ? pqb_lzma_output(self, self->reps[0] + 1) : 0;
    uint32_t node = 1;
    for (; node < 256; match <<= 1) {
        const uint32_t expected = match >> 7 & 1;
        node = node << 1 | bit(self, LITERAL + node + (agrees ? (1 + expected) << 8 : 0));
        agrees = agrees && (node & 1) == expected;
    }
    self->state -= self->state < 4 ? self->state : self->state < 10 ? 3 : 6;
    return (uint8_t)node;
}

static uint32_t length(pqb_lzma *self, uint32_t model) {
    if (bit(self, model + LENGTH_CHOICE) == 0) {
        return MIN_LENGTH + tree(self, model + LENGTH_LOW, 8);
    }
    if (bit(self, model + LENGTH_CHOICE + 1) == 0) {
        return MIN_LENGTH + 8 + tree(self, model + LENGTH_MIDDLE, 8);
    }
    return MIN_LENGTH + 16 + tree(self, model + LENGTH_HIGH, 256);
}

static uint32_t distance(pqb_lzma *self, uint32_t size) {
    const uint32_t slot = tree(self, SLOT + pqb_min(size - MIN_LENGTH, 3) * 64, 64);
    if (slot < 4) {
        return slot;
    }
    const uint32_t bits = (slot >> 1) - 1;
    uint32_t value = (2 | (slot & 1)) << bits;
    if (slot < FIRST_DIRECT_SLOT) {
        return value + reverse_tree(self, SHORT_DISTANCE + value - slot, bits);
    }
    value += direct_bits(self, bits - ALIGN_BITS) << ALIGN_BITS;
    return value + reverse_tree(self, ALIGN, ALIGN_BITS);
}

/* Puts a distance first, in place of the one at `which`. */
static void promote(pqb_lzma *self, uint32_t which, uint32_t value) {
    for (; which != 0; which--) {
        self->reps[which] = self->reps[which - 1];
    }
    self->reps[0] = value;
}

/* Returns a match's length, and leaves its distance in reps[0]. */
static uint32_t match(pqb_lzma *self) {
    const uint32_t state = self->state;
    const bool after_literal = state < LITERAL_STATES;
    if (bit(self, IS_REP + state) == 0) {
        const uint32_t size = length(self, MATCH_LENGTH);
        self->state = after_literal ? 7 : 10;
        promote(self, 3, distance(self, size));
        return size;
    }
    uint32_t which = 0;
    while (which < 3 && bit(self, IS_REP_G0 + which * STATES + state) != 0) {
        which++;
    }
    if (which == 0 && bit(self, IS_REP0_LONG + state) == 0) {
        self->state = after_literal ? 9 : 11;
        return 1;
    }
    self->state = after_literal ? 8 : 11;
    promote(self, which, self->reps[which]);
    return length(self, REP_LENGTH);
}

static void put(pqb_lzma *self, uint8_t byte) {
    self->window[self->produced++ % PQB_LZMA_WINDOW] = byte;
}

static int32_t packet(pqb_lzma *self) {
    if (bit(self, IS_MATCH + self->state) == 0) {
        put(self, literal(self));
        return 1;
    }
    const uint32_t size = match(self);
    if (self->reps[0] == END_MARKER) {
        return self->code == 0 && self->taken == self->given ? PQB_LZMA_END : PQB_LZMA_DAMAGED;
    }
    if (self->reps[0] >= pqb_min(self->produced, PQB_LZMA_WINDOW)) {
        return PQB_LZMA_DAMAGED;
    }
    for (uint32_t i = 0; i < size; i++) {
        put(self, pqb_lzma_output(self, self->reps[0] + 1));
    }
    return (int32_t)size;
}

int32_t pqb_lzma_next(pqb_lzma *self) {
    if (self->range == 0) {
        self->range = UINT32_MAX;
        while (self->taken < 5) {
            shift_in(self);
        }
        if (self->input[0] != 0 || self->code == self->range) {
            return PQB_LZMA_DAMAGED;
        }
    }
    const int32_t size = packet(self);
    return self->taken <= self->given ? size : PQB_LZMA_DAMAGED;
}
