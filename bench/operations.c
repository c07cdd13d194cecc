#include "bench/operations.h"

#include "bench/encryption.h"
#include "bench/measure.h"
#include "lib/crypto/bytes.h"
#include "lib/crypto/ed25519.h"
#include "lib/crypto/hmac.h"
#include "lib/crypto/mldsa.h"
#include "lib/crypto/mldsa_sign.h"
#include "lib/crypto/poly1305.h"
#include "lib/crypto/sha512.h"
#include "lib/crypto/shake.h"
#include "lib/crypto/slhdsa.h"

bench_input input;

/* Outside the stack, so that a report can give the two apart. */
static union {
    pqb_sha256_state sha256;
    pqb_sha512_state sha512;
    pqb_shake_state shake;
    pqb_poly1305_state poly1305;
    pqb_hmac_state hmac;
    pqb_ed25519_work ed25519;
    pqb_mldsa_work mldsa;
    pqb_mldsa44_work signer;
} work;

static _Alignas(4) uint8_t tables[128 * 1024]; /* stands for mapped flash */
static uint32_t tables_size;
static bool succeeded;
static uint8_t digest[PQB_SHA512_SIZE];
static uint8_t output[PQB_MLDSA44_SIGNATURE_SIZE];
static pqb_verdict verdict;
static int set;

static void sha256(void) {
    pqb_sha256_init(&work.sha256);
    pqb_sha256_update(&work.sha256, input.message, input.job.message_size);
    pqb_sha256_final(&work.sha256, digest);
}

static void sha512(void) {
    pqb_sha512_init(&work.sha512);
    pqb_sha512_update(&work.sha512, input.message, input.job.message_size);
    pqb_sha512_final(&work.sha512, digest);
}

static void shake(void) {
    (set == 128 ? pqb_shake128_init : pqb_shake256_init)(&work.shake);
    pqb_shake_update(&work.shake, input.message, input.job.message_size);
    pqb_shake_final(&work.shake);
    pqb_shake_squeeze(&work.shake, digest, sizeof digest);
}

static void poly1305(void) {
    pqb_poly1305_init(&work.poly1305, input.key);
    pqb_poly1305_update(&work.poly1305, input.message, input.job.message_size);
    pqb_poly1305_final(&work.poly1305, digest);
}

static void hmac(void) {
    pqb_hmac_init(&work.hmac, input.key, input.job.key_size);
    pqb_hmac_update(&work.hmac, input.message, input.job.message_size);
    pqb_hmac_final(&work.hmac, digest);
}

static bool write_tables(void *context, const void *data, uint32_t size) {
    (void)context;
    if (size > sizeof tables - tables_size) {
        return false;
    }
    pqb_copy(tables + tables_size, data, size);
    tables_size += size;
    return true;
}

static const pqb_sink sink = {write_tables, NULL};

static void ed25519_streamed(void) {
    verdict = pqb_ed25519_verify_streamed(input.key, input.answer, input.message,
                                          input.job.message_size, &work.ed25519);
}

static void ed25519_prepare(void) {
    succeeded = pqb_ed25519_prepare(input.key, &sink, &work.ed25519);
}

static void ed25519_verify(void) {
    const pqb_source key = pqb_source_memory(tables, tables_size);
    verdict = pqb_ed25519_verify(&key, input.answer, input.message, input.job.message_size);
}

static void mldsa_place_signature(void) {
    pqb_copy(pqb_mldsa_signature_buffer((pqb_mldsa_set)set, &work.mldsa), input.answer,
             pqb_mldsa_signature_size((pqb_mldsa_set)set));
}

static void mldsa_streamed(void) {
    const pqb_source key = pqb_source_memory(input.key, input.job.key_size);
    verdict = pqb_mldsa_verify_streamed((pqb_mldsa_set)set, &key, "", 0, input.message,
                                        input.job.message_size, &work.mldsa);
}

static void mldsa_prepare(void) {
    const pqb_source key = pqb_source_memory(input.key, input.job.key_size);
    succeeded = pqb_mldsa_prepare((pqb_mldsa_set)set, &key, &sink, &work.mldsa);
}

static void mldsa_verify(void) {
    const pqb_source key = pqb_source_memory(tables, tables_size);
    verdict = pqb_mldsa_verify((pqb_mldsa_set)set, &key, "", 0, input.message,
                               input.job.message_size, &work.mldsa);
}

static void mldsa44_keygen(void) {
    succeeded = pqb_mldsa44_prepare(input.key, &sink, output, &work.signer);
}

static void mldsa44_sign(void) {
    static const uint8_t random[PQB_MLDSA44_RANDOM_SIZE];
    const pqb_source cache = pqb_source_memory(tables, tables_size);
    const pqb_mldsa_piece message = {input.message, input.job.message_size};
    succeeded =
        pqb_mldsa44_sign(input.key, &cache, "", 0, &message, 1, random, output, &work.signer);
}

static void slhdsa(void) {
    const pqb_source signature = pqb_source_memory(input.answer, input.job.answer_size);
    verdict = pqb_slhdsa_verify((pqb_slhdsa_set)set, input.key, &signature, "", 0, input.message,
                                input.job.message_size);
}

typedef struct {
    int set;
    uint32_t work; /* bytes of `work` that the direct call and preparation use */
    void (*direct)(void);
    void (*prepare)(void); /* NULL, with all that follows, if keys cannot be prepared */
    void (*verify)(void);  /* with the prepared key */
    uint32_t verify_work;
    void (*place)(void); /* puts the signature where verification expects it; not measured */
} algorithm;

#define MLDSA(set)                                                                                 \
    {                                                                                              \
        set, sizeof work.mldsa, mldsa_streamed, mldsa_prepare, mldsa_verify, sizeof work.mldsa,    \
            mldsa_place_signature                                                                  \
    }

static const algorithm algorithms[BENCH_ALGORITHMS] = {
    [BENCH_SHA256] = {.work = sizeof work.sha256, .direct = sha256},
    [BENCH_SHA512] = {.work = sizeof work.sha512, .direct = sha512},
    [BENCH_SHAKE128] = {.set = 128, .work = sizeof work.shake, .direct = shake},
    [BENCH_SHAKE256] = {.set = 256, .work = sizeof work.shake, .direct = shake},
    [BENCH_POLY1305] = {.work = sizeof work.poly1305, .direct = poly1305},
    [BENCH_HMAC] = {.work = sizeof work.hmac, .direct = hmac},
    [BENCH_ED25519] = {0, sizeof work.ed25519, ed25519_streamed, ed25519_prepare, ed25519_verify, 0,
                       NULL},
    [BENCH_MLDSA44] = MLDSA(PQB_MLDSA_44),
    [BENCH_MLDSA65] = MLDSA(PQB_MLDSA_65),
    [BENCH_MLDSA87] = MLDSA(PQB_MLDSA_87),
    [BENCH_SLHDSA128S] = {.set = PQB_SLHDSA_128S, .direct = slhdsa},
    [BENCH_SLHDSA256S] = {.set = PQB_SLHDSA_256S, .direct = slhdsa},
};

static bench_report report_of(measurement cost, uint32_t work_size) {
    return (bench_report){verdict, cost.instructions, cost.stack, work_size, tables_size};
}

static measurement measure_check(const algorithm *chosen, void (*check)(void)) {
    if (chosen->place != NULL) {
        chosen->place();
    }
    const measurement cost = measure(check);
    const uint32_t size = input.job.answer_size;
    if (input.job.algorithm < BENCH_ED25519 && size > 0 && size <= sizeof digest) {
        verdict = pqb_equal(digest, input.answer, size);
    }
    return cost;
}

static bench_report run_signer(void) {
    measurement cost = measure(mldsa44_keygen);
    uint32_t size = PQB_MLDSA44_KEY_SIZE;
    if (succeeded && input.job.step == BENCH_SIGN) {
        cost = measure(mldsa44_sign);
        size = PQB_MLDSA44_SIGNATURE_SIZE;
    }
    if (succeeded && input.job.answer_size == size) {
        verdict = pqb_equal(output, input.answer, size);
    }
    return report_of(cost, sizeof work.signer);
}

bench_report operation_run(void) {
    if (input.job.algorithm >= BENCH_CHACHA20) {
        return encryption_run();
    }
    const algorithm *chosen = &algorithms[input.job.algorithm];
    set = chosen->set;
    verdict = PQB_INVALID;
    tables_size = 0;
    if (input.job.step == BENCH_KEYGEN || input.job.step == BENCH_SIGN) {
        return run_signer();
    }
    if (input.job.step == BENCH_DIRECT) {
        return report_of(measure_check(chosen, chosen->direct), chosen->work);
    }
    if (chosen->prepare == NULL) {
        return (bench_report){0};
    }
    /* Preparation counts only if a verification with its tables succeeds. */
    const measurement preparation = measure(chosen->prepare);
    if (!succeeded) {
        return (bench_report){0};
    }
    const measurement check = measure_check(chosen, chosen->verify);
    return input.job.step == BENCH_PREPARE ? report_of(preparation, chosen->work)
                                           : report_of(check, chosen->verify_work);
}
