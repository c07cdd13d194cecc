#include "bench/encryption.h"

#include "bench/measure.h"
#include "bench/operations.h"
#include "lib/crypto/bytes.h"
#include "lib/crypto/chacha20.h"
#include "lib/crypto/hpke.h"

static pqb_hpke_work work;
static pqb_hpke_context context;
static bool succeeded;

/* It starts as a copy of the message, which the ciphers encrypt in place. */
static _Alignas(4) uint8_t output[BENCH_BULK_SIZE + PQB_AEAD_TAG_SIZE + PQB_HPKE_ENC_SIZE];

static void chacha20(void) {
    pqb_chacha20(input.key, input.key + PQB_CHACHA20_KEY_SIZE, 0, output, input.job.message_size);
    succeeded = true;
}

static void x25519(void) {
    succeeded = pqb_x25519(output, input.message, input.key);
}

static void mlkem(void) {
    succeeded = pqb_mlkem_encapsulate(output + PQB_MLKEM_CIPHERTEXT_SIZE, output, input.key,
                                      input.message, &work.mlkem);
}

static void hpke(void) {
    const pqb_source key = pqb_source_memory(input.key, PQB_HPKE_KEY_SIZE);
    uint8_t *tag = output + input.job.message_size;
    succeeded = pqb_hpke_setup(&context, tag + PQB_AEAD_TAG_SIZE, &key, "", 0,
                               input.key + PQB_HPKE_KEY_SIZE, &work) &&
                pqb_hpke_encrypt(&context, "", 0, output, input.job.message_size, tag);
}

bench_report encryption_run(void) {
    static const struct {
        void (*run)(void);
        uint32_t work;
    } operations[BENCH_ALGORITHMS] = {
        [BENCH_CHACHA20] = {chacha20, 0},
        [BENCH_X25519] = {x25519, 0},
        [BENCH_MLKEM768] = {mlkem, sizeof work.mlkem},
        [BENCH_HPKE] = {hpke, sizeof work + sizeof context},
    };
    pqb_copy(output, input.message, input.job.message_size);
    const measurement cost = measure(operations[input.job.algorithm].run);
    const uint32_t size = input.job.answer_size;
    return (bench_report){
        .verdict = succeeded && size > 0 ? pqb_equal(output, input.answer, size) : PQB_INVALID,
        .instructions = cost.instructions,
        .stack = cost.stack,
        .work = operations[input.job.algorithm].work,
    };
}
