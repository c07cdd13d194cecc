#include "host/lab/cycles/trace.h"

#include <unicorn/unicorn.h>

#include "host/base/buffer.h"
#include "host/base/error.h"
#include "host/lab/cycles/pipeline.h"

enum {
    PAGE = 0x1000,
    KNOWN_BLOCKS = 4096,
    MAX_BLOCK_SIZE = 8192, /* a block spans at most two pages */
    MAX_INSTRUCTIONS = 2000000000,
};

typedef struct {
    uint32_t address;
    uint32_t size;
    block_cost cost;
} block;

typedef struct {
    const trace_request *request;
    block known[KNOWN_BLOCKS]; /* by address, so that a loop is decoded once */
    block previous;
    flash_cache cache;
    cycle_count count;
    uint64_t executed;
    unsigned counter_reads;
    bool finished;
} tracer;

static bool holds(const trace_range *range, uint64_t address) {
    return address - range->address < range->size;
}

static bool is_counting(const tracer *self) {
    return self->request->interval == 0 || self->counter_reads == self->request->interval;
}

static const block *block_at(tracer *self, uc_engine *engine, uint32_t address, uint32_t size) {
    block *known = &self->known[address / 2 % KNOWN_BLOCKS];
    if (known->address != address || known->size != size) {
        uint8_t code[MAX_BLOCK_SIZE];
        if (size > sizeof code || uc_mem_read(engine, address, code, size) != UC_ERR_OK) {
            return NULL;
        }
        *known = (block){address, size, pipeline_cost(code, size)};
    }
    return known;
}

/* A block is paid for once the next shows which way its branch went. */
static void finish_block(tracer *self, uint32_t next_address) {
    const block *done = &self->previous;
    if (is_counting(self)) {
        self->count.instructions += done->cost.instructions;
        self->count.core += next_address == done->address + done->size
                                ? done->cost.cycles_falling_through
                                : done->cost.cycles_leaving;
    }
    self->executed += done->cost.instructions;
    self->counter_reads += done->cost.reads_counter;
}

static void on_block(uc_engine *engine, uint64_t address, uint32_t size, void *context) {
    tracer *self = context;
    const trace_request *request = self->request;
    if (self->finished) {
        return;
    }
    finish_block(self, (uint32_t)address);
    self->finished = address == request->end ||
                     (request->interval != 0 && self->counter_reads > request->interval);
    const block *next = block_at(self, engine, (uint32_t)address, size);
    if (self->finished || next == NULL || self->executed > MAX_INSTRUCTIONS) {
        (void)uc_emu_stop(engine);
        return;
    }
    self->previous = *next;
    if (is_counting(self) && holds(&request->code, address)) {
        self->count.code_misses += cache_read(&self->cache, (uint32_t)address, size);
    }
}

static void on_read(uc_engine *engine, uc_mem_type type, uint64_t address, int size, int64_t value,
                    void *context) {
    (void)engine, (void)type, (void)value;
    tracer *self = context;
    if (is_counting(self)) {
        *(holds(&self->request->code, address) ? &self->count.code_misses
                                               : &self->count.data_misses) +=
            cache_read(&self->cache, (uint32_t)address, (uint32_t)size);
    }
}

static bool on_unmapped(uc_engine *engine, uc_mem_type type, uint64_t address, int size,
                        int64_t value, void *context) {
    (void)type, (void)size, (void)value, (void)context;
    return uc_mem_map(engine, address - address % PAGE, PAGE, UC_PROT_READ | UC_PROT_WRITE) ==
           UC_ERR_OK;
}

static uc_err watch(uc_engine *engine, tracer *self, const trace_range *flash) {
    uc_hook hook;
    return uc_hook_add(engine, &hook, UC_HOOK_MEM_READ, __extension__(void *) on_read, self,
                       flash->address, (uint64_t)flash->address + flash->size - 1);
}

static uc_err run(uc_engine *engine, tracer *self) {
    const trace_request *request = self->request;
    uc_hook hook;
    uc_err error = uc_hook_add(engine, &hook, UC_HOOK_BLOCK, __extension__(void *) on_block, self,
                               (uint64_t)1, (uint64_t)0);
    if (!error && request->rest_is_memory) {
        error = uc_hook_add(engine, &hook, UC_HOOK_MEM_READ_UNMAPPED | UC_HOOK_MEM_WRITE_UNMAPPED,
                            __extension__(void *) on_unmapped, NULL, (uint64_t)1, (uint64_t)0);
    }
    for (const trace_range *range = request->memory; !error && range->size > 0; range++) {
        error = uc_mem_map(engine, range->address, range->size, UC_PROT_ALL);
    }
    for (const trace_range *range = request->filled; !error && range->size > 0; range++) {
        error = uc_mem_write(engine, range->address, range->contents, range->size);
    }
    for (const trace_range *range = request->data; !error && range->size > 0; range++) {
        error = watch(engine, self, range);
    }
    error = error ? error : watch(engine, self, &request->code);
    error = error ? error : uc_reg_write(engine, UC_RISCV_REG_SP, &request->stack_pointer);
    error = error ? error : uc_reg_write(engine, UC_RISCV_REG_GP, &request->global_pointer);
    error = error ? error : uc_reg_write(engine, UC_RISCV_REG_RA, &request->end);
    return error ? error : uc_emu_start(engine, request->start, 0, 0, 0);
}

bool trace_run(const trace_request *request, cycle_count *count) {
    AUTO_BUFFER memory = {0};
    tracer *self = (tracer *)buffer_extend(&memory, 0, sizeof *self);
    self->request = request;
    uc_engine *engine = NULL;
    uc_err error = uc_open(UC_ARCH_RISCV, UC_MODE_RISCV32, &engine);
    if (error == UC_ERR_OK) {
        error = run(engine, self);
        (void)uc_close(engine);
    }
    *count = self->count;
    return self->finished ||
           FAIL(ERROR_INTERNAL, "%s: tracing stopped after %#x: %s", request->name,
                self->previous.address, error ? uc_strerror(error) : "it does not end");
}
