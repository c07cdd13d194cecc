/* When code moves, the RISC-V JAL instructions that call it change, each in its own way. Those with
 * one goal in the base nearly always have one goal in the target. So the maker and the decoder both
 * remember how far goals moved, and a patch holds only what that fails to predict. */
#ifndef PQB_LIB_FORMAT_PATCH_JUMPS_H
#define PQB_LIB_FORMAT_PATCH_JUMPS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    PQB_JUMP_GOALS = 256
};

/* Zeros at each segment's start. */
typedef struct {
    uint32_t moves[PQB_JUMP_GOALS];
} pqb_jumps;

typedef struct {
    uint32_t base_word; /* a JAL */
    uint32_t base_at;   /* its offset in the base */
    uint32_t target_at; /* and that of the word that it becomes */
} pqb_jump;

static inline bool pqb_is_jump(uint32_t word) {
    return (word & 0x7F) == 0x6F;
}

/* Turns the target's word into the one that the patch makes or, when `decoding`, back. */
uint32_t pqb_jump_convert(pqb_jumps *self, const pqb_jump *jump, uint32_t word, bool decoding);

#endif
