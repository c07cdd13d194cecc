#include "host/lab/bench/bench.h"

#include <openssl/rand.h>
#include <string.h>
#include <strings.h>

#include "host/base/error.h"
#include "host/base/file.h"
#include "host/base/process.h"
#include "host/lab/bench/job_trace.h"
#include "host/lab/bench/monitor_call.h"
#include "host/lab/bench/sample.h"
#include "lib/crypto/verdict.h"
#include "lib/format/protocol.h"

enum {
    USUAL_KEYS = 8,
    USUAL_ROOT_KEYS = 2,      /* SLH-DSA takes half a second or more to sign */
    USUAL_SIGNING_KEYS = 200, /* the number of attempts varies widely */
    TIMEOUT_SECONDS = 300,
};

typedef struct {
    const char *name;
    bench_algorithm algorithm;
    bench_step step;
} operation;

static const operation operations[] = {
    {"sha256", BENCH_SHA256, BENCH_DIRECT},
    {"sha512", BENCH_SHA512, BENCH_DIRECT},
    {"shake128", BENCH_SHAKE128, BENCH_DIRECT},
    {"shake256", BENCH_SHAKE256, BENCH_DIRECT},
    {"poly1305", BENCH_POLY1305, BENCH_DIRECT},
    {"hmac-sha256", BENCH_HMAC, BENCH_DIRECT},
    {"ed25519-verify", BENCH_ED25519, BENCH_PREPARED},
    {"mldsa44-verify", BENCH_MLDSA44, BENCH_PREPARED},
    {"mldsa65-verify", BENCH_MLDSA65, BENCH_PREPARED},
    {"mldsa87-verify", BENCH_MLDSA87, BENCH_PREPARED},
    {"ed25519-verify-streamed", BENCH_ED25519, BENCH_DIRECT},
    {"mldsa44-verify-streamed", BENCH_MLDSA44, BENCH_DIRECT},
    {"mldsa65-verify-streamed", BENCH_MLDSA65, BENCH_DIRECT},
    {"mldsa87-verify-streamed", BENCH_MLDSA87, BENCH_DIRECT},
    {"ed25519-prepare", BENCH_ED25519, BENCH_PREPARE},
    {"mldsa44-prepare", BENCH_MLDSA44, BENCH_PREPARE},
    {"mldsa65-prepare", BENCH_MLDSA65, BENCH_PREPARE},
    {"mldsa87-prepare", BENCH_MLDSA87, BENCH_PREPARE},
    {"slhdsa128s-verify", BENCH_SLHDSA128S, BENCH_DIRECT},
    {"slhdsa256s-verify", BENCH_SLHDSA256S, BENCH_DIRECT},
    {"mldsa44-keygen", BENCH_MLDSA44, BENCH_KEYGEN},
    {"mldsa44-sign", BENCH_MLDSA44, BENCH_SIGN},
    {"chacha20", BENCH_CHACHA20, BENCH_DIRECT},
    {"x25519", BENCH_X25519, BENCH_DIRECT},
    {"mlkem768-encapsulate", BENCH_MLKEM768, BENCH_DIRECT},
    {"hpke-seal", BENCH_HPKE, BENCH_DIRECT},
    {BENCH_MONITOR_CALL, BENCH_ALGORITHMS, BENCH_DIRECT},
};

typedef struct {
    const char *name;
    const char *firmware;
    const char *cpu; /* QEMU's */
} core;

static const core cores[] = {
    {BENCH_BASE_ISA, "bench.elf", "sifive-e31"},
    {"rv32imac_zbb", "bench-rv32imac_zbb.elf", "rv32,zbb=on"},
    {"rv32imac_zbkb_zknh", "bench-rv32imac_zbkb_zknh.elf", "rv32,zbkb=on,zknh=on"},
};

static const core *core_named(const char *isa) {
    for (size_t i = 0; i < sizeof cores / sizeof cores[0]; i++) {
        if (isa == NULL || strcasecmp(isa, cores[i].name) == 0) {
            return &cores[i];
        }
    }
    FAIL(ERROR_INPUT, "the instruction set '%s' is not " BENCH_ISAS, isa);
    return NULL;
}

const char *bench_name(size_t index) {
    return index < sizeof operations / sizeof operations[0] ? operations[index].name : NULL;
}

static const operation *operation_named(const char *name) {
    for (size_t i = 0; bench_name(i) != NULL; i++) {
        if (strcasecmp(name, operations[i].name) == 0) {
            return &operations[i];
        }
    }
    return NULL;
}

static bool plan(const char *name, size_t keys, bench_result *result) {
    const operation *chosen = operation_named(name);
    if (chosen == NULL) {
        return FAIL(ERROR_INPUT, "unknown operation '%s'; see 'pqboot bench --help'", name);
    }
    *result = (bench_result){.name = chosen->name, .count = keys};
    if (chosen->algorithm == BENCH_ALGORITHMS) {
        result->count = 0; /* no job: it has firmware of its own */
    } else if (chosen->algorithm < BENCH_HMAC || chosen->algorithm == BENCH_CHACHA20) {
        result->bytes = BENCH_BULK_SIZE;
        result->count = 1;
    } else if (keys == 0 && chosen->step == BENCH_SIGN) {
        result->count = USUAL_SIGNING_KEYS;
    } else if (keys == 0) {
        const bool is_root =
            chosen->algorithm == BENCH_SLHDSA128S || chosen->algorithm == BENCH_SLHDSA256S;
        result->count = is_root ? USUAL_ROOT_KEYS : USUAL_KEYS;
    }
    return true;
}

/* Adds a job for each key of the result, with seeds that count up from `seed`. */
static bool add_jobs(const bench_result *result, uint64_t seed, buffer *jobs) {
    const operation *chosen = operation_named(result->name);
    const size_t size =
        chosen->algorithm == BENCH_HPKE ? PQB_CHECKIN_PLAIN_SIZE : BENCH_MESSAGE_SIZE;
    for (size_t i = 0; i < result->count; i++) {
        __attribute__((cleanup(sample_free))) bench_sample sample = {0};
        if (!sample_make(chosen->algorithm, seed + i, result->bytes > 0 ? result->bytes : size,
                         &sample)) {
            return false;
        }
        const bool is_keygen = chosen->step == BENCH_KEYGEN;
        const buffer *key = is_keygen || chosen->step == BENCH_SIGN ? &sample.seed : &sample.key;
        const buffer *answer = is_keygen ? &sample.key : &sample.answer;
        const bench_job job = {
            BENCH_PROTOCOL_VERSION,        chosen->algorithm,     chosen->step, (uint32_t)key->size,
            (uint32_t)sample.message.size, (uint32_t)answer->size};
        buffer_append(jobs, &job, sizeof job);
        buffer_append(jobs, key->data, key->size);
        buffer_append(jobs, sample.message.data, sample.message.size);
        buffer_append(jobs, answer->data, answer->size);
    }
    return true;
}

static bool run_firmware(const char *firmware, const char *cpu, const char *folder) {
    /* clang-format off */
    const char *const arguments[] = {
        "qemu-system-riscv32", "-M", "virt", "-cpu", cpu, "-m", "64M", "-bios", "none",
        "-display", "none", "-monitor", "none", "-serial", "none", "-nic", "none",
        "-icount", "shift=0,sleep=off", "-semihosting-config", "enable=on,target=native",
        "-kernel", firmware, NULL};
    /* clang-format on */
    AUTO_BUFFER errors = {0};
    const process_request request = {
        .arguments = arguments, .folder = folder, .errors = &errors, .timeout = TIMEOUT_SECONDS};
    process_result ended;
    if (!process_run(&request, &ended)) {
        return false;
    }
    if (ended.timed_out) {
        return FAIL_TIMEOUT("%s: still running after %d s", firmware, TIMEOUT_SECONDS);
    }
    const char *said = errors.size > 0 ? (const char *)errors.data : "";
    return ended.status == 0 || FAIL(ERROR_UNAVAILABLE, "%s: QEMU ended with status %d: %.*s",
                                     firmware, ended.status, (int)strcspn(said, "\n"), said);
}

/* Runs `count` jobs, and gives a report for each. */
static bool exchange(const char *firmware, const char *cpu, const buffer *jobs, size_t count,
                     buffer *reports) {
    AUTO_FOLDER folder = folder_temporary();
    if (folder == NULL) {
        return false;
    }
    AUTO_TEXT jobs_path = text_format("%s/" BENCH_JOBS_FILE, folder);
    AUTO_TEXT reports_path = text_format("%s/" BENCH_REPORTS_FILE, folder);
    const size_t size = count * sizeof(bench_report);
    return file_write(jobs_path, jobs->data, jobs->size, 0600) &&
           run_firmware(firmware, cpu, folder) && file_read(reports_path, size, reports) &&
           (reports->size == size || FAIL(ERROR_INTERNAL, "%s: it stopped early", firmware));
}

static bool summarise(const bench_report *reports, bench_result *result) {
    uint64_t total = 0;
    for (size_t i = 0; i < result->count; i++) {
        const bench_report *report = &reports[i];
        if (report->verdict != PQB_VALID) {
            return FAIL(ERROR_REFUSED, "%s: the device disagrees with OpenSSL on input %zu",
                        result->name, i + 1);
        }
        total += report->instructions;
        result->instructions[i] = report->instructions;
        result->mean = (uint32_t)((total + (i + 1) / 2) / (i + 1));
        result->stack = report->stack > result->stack ? report->stack : result->stack;
        result->ram = result->stack + report->work;
        result->tables = report->tables;
    }
    return true;
}

static bool trace(const char *firmware, uint64_t seed, bench_result *result) {
    AUTO_BUFFER job = {0};
    const bench_result first = {.name = result->name, .count = 1, .bytes = result->bytes};
    cycle_count *cycles = &result->cycles;
    if (!add_jobs(&first, seed, &job) || !bench_trace_job(firmware, job.data, cycles)) {
        return false;
    }
    /* The trace has the read of minstret that ends the measurement too. */
    if (cycles->instructions != result->instructions[0] + 1U) {
        return FAIL(ERROR_REFUSED, "%s: Unicorn and QEMU count different instructions",
                    result->name);
    }
    cycles->core = cycles->core * result->mean / cycles->instructions;
    cycles->instructions = result->mean;
    return true;
}

bool bench_run(const char *const *names, size_t count, bench_options options,
               bench_result *results) {
    const core *chosen = core_named(options.isa);
    if (chosen == NULL) {
        return false;
    }
    if (options.count > BENCH_MAX_KEYS) {
        return FAIL(ERROR_INPUT, "the benchmark takes at most %d keys", BENCH_MAX_KEYS);
    }
    size_t job_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!plan(names[i], options.count, &results[i])) {
            return false;
        }
        job_count += results[i].count;
    }
    AUTO_TEXT firmware = file_shipped(chosen->firmware);
    if (!file_exists(firmware)) {
        return FAIL(ERROR_UNAVAILABLE, "%s: missing; scripts/build makes it", firmware);
    }
    uint64_t seed = 0;
    if (options.fresh && RAND_bytes((uint8_t *)&seed, sizeof seed) != 1) {
        return FAIL(ERROR_INTERNAL, "OpenSSL has no random numbers");
    }
    AUTO_BUFFER jobs = {0};
    AUTO_BUFFER reports = {0};
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = add_jobs(&results[i], seed, &jobs);
    }
    done = done && (job_count == 0 || exchange(firmware, chosen->cpu, &jobs, job_count, &reports));
    for (size_t i = 0, first = 0; done && i < count; i++) {
        const size_t jobs_run = results[i].count;
        done = jobs_run == 0 ? bench_monitor_call(&results[i])
                             : summarise((const bench_report *)reports.data + first, &results[i]);
        if (done && jobs_run > 0 && options.trace && chosen == &cores[0]) {
            done = trace(firmware, seed, &results[i]);
        }
        first += jobs_run;
    }
    return done;
}
