#include "host/lab/bench/job_trace.h"

#include <string.h>

#include "bench/operations.h"
#include "host/lab/cycles/program.h"

enum {
    FLASH,
    FLASH_SIZE,
    STACK,
    GLOBAL_POINTER,
    START,
    END,
    INPUT,
    TABLES,
    SYMBOLS,
};

static const char *const symbol_names[SYMBOLS] = {
    "__flash",       "__flash_size", "__stack", "__global_pointer$",
    "operation_run", "main",         "input",   "tables"};

static void add_range(buffer *ranges, trace_range range) {
    buffer_append(ranges, &range, sizeof range);
}

/* Lays the job out as the firmware's `input`, and lists the parts of it that stand for flash. */
static void place_job(const uint8_t *bytes, uint32_t input_address, buffer *filled, buffer *data) {
    bench_job job;
    memcpy(&job, bytes, sizeof job);
    const bool verifies = job.algorithm >= BENCH_ED25519 && job.algorithm <= BENCH_SLHDSA256S;
    const struct {
        uint32_t offset;
        uint32_t size;
        bool in_flash;
    } parts[] = {
        {0, sizeof job, false},
        {offsetof(bench_input, key), job.key_size, verifies || job.algorithm >= BENCH_MLKEM768},
        {offsetof(bench_input, message), job.message_size, job.algorithm < BENCH_HMAC},
        {offsetof(bench_input, answer), job.answer_size,
         verifies && job.algorithm >= BENCH_SLHDSA128S},
    };
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; bytes += parts[i++].size) {
        const trace_range range = {input_address + parts[i].offset, parts[i].size, bytes};
        if (range.size > 0) {
            add_range(filled, range);
        }
        if (range.size > 0 && parts[i].in_flash) {
            add_range(data, range);
        }
    }
}

bool bench_trace_job(const char *firmware, const uint8_t *job, cycle_count *count) {
    AUTO_PROGRAM bench = {0};
    AUTO_BUFFER filled = {0};
    AUTO_BUFFER data = {0};
    trace_range symbols[SYMBOLS];
    if (!program_open(&bench, firmware) || !program_segments(&bench, &filled)) {
        return false;
    }
    for (size_t i = 0; i < SYMBOLS; i++) {
        if (!program_symbol(&bench, symbol_names[i], &symbols[i])) {
            return false;
        }
    }
    place_job(job, symbols[INPUT].address, &filled, &data);
    add_range(&data, symbols[TABLES]);
    add_range(&data, (trace_range){0});
    add_range(&filled, (trace_range){0});

    /* A measurement reads minstret twice, and these two steps come after a first measurement. */
    bench_job head;
    memcpy(&head, job, sizeof head);
    const bool is_second = head.step == BENCH_PREPARED || head.step == BENCH_SIGN;
    const uint32_t flash = symbols[FLASH].address;
    const trace_range memory[] = {{flash, symbols[STACK].address - flash, NULL}, {0}};
    const trace_request request = {.name = firmware,
                                   .memory = memory,
                                   .filled = (const trace_range *)filled.data,
                                   .code = {flash, symbols[FLASH_SIZE].address, NULL},
                                   .data = (const trace_range *)data.data,
                                   .start = symbols[START].address,
                                   .end = symbols[END].address,
                                   .stack_pointer = symbols[STACK].address,
                                   .global_pointer = symbols[GLOBAL_POINTER].address,
                                   .interval = is_second ? 3 : 1};
    return trace_run(&request, count);
}
