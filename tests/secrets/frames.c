/* Each assembly kernel keeps the calling convention, and leaves its data on the stack only if its
 * header says that it may. */
#include <stdio.h>
#include <string.h>

#include "lib/crypto/chacha20_blocks.h"
#include "lib/crypto/field25519.h"
#include "lib/crypto/keccak.h"
#include "lib/crypto/mldsa_poly.h"
#include "lib/crypto/poly1305_blocks.h"
#include "lib/crypto/sha2.h"

enum {
    STACK_WORDS = 256,
    CALLER_WORDS = 16, /* above the stack pointer */
    BLOCKS = 2,
};

typedef void (*function)(void);

typedef struct {
    const char *name;
    function run;
    uintptr_t arguments[4];
    bool leaves_data;
} kernel;

bool keeps_registers(const uintptr_t arguments[4], function run, void *stack_top);

static _Alignas(16) uint32_t stack[STACK_WORDS + CALLER_WORDS];
static _Alignas(8) uint8_t state[sizeof(pqb_mldsa_poly)];
static _Alignas(4) uint8_t input[1 + BLOCKS * 128];

/* No kernel branches on its data or indexes with it, so any bytes will do. */
static bool keeps_the_convention(const kernel *each, uint8_t filler) {
    memset(state, filler, sizeof state);
    memset(input, filler, sizeof input);
    memset(stack, 0xA5, sizeof stack);
    return keeps_registers(each->arguments, each->run, stack + STACK_WORDS) &&
           pqb_all(stack + STACK_WORDS, 0xA5, 4 * CALLER_WORDS);
}

static bool behaves(const kernel *each) {
    static uint32_t first[sizeof stack / 4];
    bool kept = keeps_the_convention(each, 0x17);
    memcpy(first, stack, sizeof first);
    kept = keeps_the_convention(each, 0xC9) && kept;
    const bool leaves_data = memcmp(first, stack, sizeof first) != 0;
    printf("%s: %s the convention, and leaves %s on the stack\n", each->name,
           kept ? "keeps" : "breaks", leaves_data ? "data" : "nothing");
    return kept && leaves_data == each->leaves_data;
}

int main(void) {
    const uintptr_t out = (uintptr_t)state;
    const uintptr_t in = (uintptr_t)input;
    const kernel kernels[] = {
        {"field product", (function)pqb_fe_mul, {out, in, in + PQB_FE_SIZE}, false},
        {"field square", (function)pqb_fe_square, {out, in}, false},
        {"NTT", (function)pqb_mldsa_ntt, {out}, false},
        {"inverse NTT", (function)pqb_mldsa_inverse_ntt, {out}, false},
        {"ChaCha20", (function)pqb_chacha20_blocks, {out, in, BLOCKS}, false},
        {"Poly1305", (function)pqb_poly1305_blocks, {out, in, BLOCKS, 1}, false},
        {"SHA-256", (function)pqb_sha256_blocks, {out, in, BLOCKS}, false},
        {"SHA-256, misaligned", (function)pqb_sha256_blocks, {out, in + 1, BLOCKS}, false},
        {"SHA-512", (function)pqb_sha512_blocks, {out, in, BLOCKS}, true},
        {"SHA-512, misaligned", (function)pqb_sha512_blocks, {out, in + 1, BLOCKS}, true},
        {"Keccak", (function)pqb_keccak, {out}, true},
    };
    bool passed = true;
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        passed = behaves(&kernels[i]) && passed;
    }
    return !passed;
}
