#include "lib/format/patch_jumps.h"

enum {
    OFFSET_BITS = 20, /* of a JAL, which counts in halfwords */
    OFFSET_MASK = (1 << OFFSET_BITS) - 1,
};

static uint32_t offset_of(uint32_t word) {
    return (word >> 21 & 0x3FF) | (word >> 10 & 0x400) | (word >> 1 & 0x7F800) | word >> 31 << 19;
}

static uint32_t with_offset(uint32_t word, uint32_t offset) {
    return (word & 0xFFF) | (offset & 0x3FF) << 21 | (offset & 0x400) << 10 |
           (offset & 0x7F800) << 1 | offset >> 19 << 31;
}

/* An entry is the rest of its goal, over how far that moved. */
uint32_t pqb_jump_convert(pqb_jumps *self, const pqb_jump *jump, uint32_t word, bool decoding) {
    const uint32_t goal = jump->base_at / 2 + offset_of(jump->base_word);
    const uint32_t tag = goal / PQB_JUMP_GOALS << OFFSET_BITS;
    const uint32_t shift = jump->base_at / 2 - jump->target_at / 2;
    uint32_t *entry = &self->moves[goal % PQB_JUMP_GOALS];
    const uint32_t change = (*entry ^ tag) <= OFFSET_MASK && *entry != 0 ? *entry + shift : 0;
    const uint32_t given = offset_of(word);
    const uint32_t converted = decoding ? given + change : given - change;
    *entry = tag | ((jump->target_at / 2 + (decoding ? converted : given) - goal) & OFFSET_MASK);
    return with_offset(word, converted);
}
