#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "host/base/error.h"
#include "host/lab/cycles/pipeline.h"
#include "host/lab/cycles/trace.h"

#define HALF(bits) (uint8_t)(bits), (uint8_t)((bits) >> 8)
#define FULL(bits) HALF(bits), HALF((bits) >> 16)

#define LW_A0_FROM_A1 FULL(0x0005A503)
#define LW_A0_FROM_A0 FULL(0x00052503)
#define ADD_A0_TO_A2 FULL(0x00A60633)
#define ADD_A3_TO_A2 FULL(0x00D60633)
#define MUL FULL(0x02C58533)
#define MULHU FULL(0x02C5B533)
#define DIVU FULL(0x02C5D533)
#define BNE_BACK FULL(0xFEB51EE3)
#define BEQ_FORWARD FULL(0x00B50263)
#define JAL FULL(0xFF9FF0EF)
#define C_LW_A0_FROM_A1 HALF(0x4188)
#define C_LW_A0_FROM_A0 HALF(0x4108)
#define C_ADD_A0_TO_A2 HALF(0x962A)
#define C_MV_A2_TO_A0 HALF(0x8532)
#define C_BNEZ_BACK HALF(0xF97D)
#define C_RET HALF(0x8082)
#define C_J_SELF HALF(0xA001)
#define C_ILLEGAL HALF(0)

#define ASSERT_CYCLES(falling_through, leaving, ...)                                               \
    do {                                                                                           \
        const uint8_t code[] = {__VA_ARGS__};                                                      \
        const block_cost cost = pipeline_cost(code, sizeof code);                                  \
        assert_int_equal(cost.cycles_falling_through, falling_through);                            \
        assert_int_equal(cost.cycles_leaving, leaving);                                            \
    } while (0)

static void a_load_stalls_only_the_instruction_that_needs_it(void **state) {
    (void)state;
    ASSERT_CYCLES(3, 3, LW_A0_FROM_A1, ADD_A3_TO_A2, ADD_A0_TO_A2);
    ASSERT_CYCLES(3, 3, LW_A0_FROM_A1, ADD_A0_TO_A2);
    ASSERT_CYCLES(4, 4, LW_A0_FROM_A1, LW_A0_FROM_A0);
    ASSERT_CYCLES(3, 3, C_LW_A0_FROM_A1, C_ADD_A0_TO_A2);
    ASSERT_CYCLES(4, 4, C_LW_A0_FROM_A1, C_LW_A0_FROM_A0);
    ASSERT_CYCLES(2, 2, C_LW_A0_FROM_A1, C_MV_A2_TO_A0);
}

static void slow_arithmetic_and_branches_have_their_latencies(void **state) {
    (void)state;
    ASSERT_CYCLES(13, 13, MUL, MULHU, DIVU);
    ASSERT_CYCLES(4, 2, BNE_BACK);
    ASSERT_CYCLES(4, 2, C_BNEZ_BACK);
    ASSERT_CYCLES(1, 4, BEQ_FORWARD);
    ASSERT_CYCLES(2, 2, JAL);
    ASSERT_CYCLES(3, 3, C_RET);
}

static void the_cache_keeps_the_lines_used_last(void **state) {
    (void)state;
    flash_cache cache = {0};
    const uint32_t way = CACHE_SIZE / CACHE_WAYS;
    assert_int_equal(cache_read(&cache, 0, CACHE_SIZE), CACHE_SIZE / CACHE_LINE);
    assert_int_equal(cache_read(&cache, 0, CACHE_SIZE), 0);
    assert_int_equal(cache_read(&cache, 0, 1), 0);
    assert_int_equal(cache_read(&cache, CACHE_SIZE + CACHE_LINE - 1, 2), 2);
    assert_int_equal(cache_read(&cache, 0, 1), 0);
    assert_int_equal(cache_read(&cache, way, 1), 1);
}

/* Code at 0x1000 is the program's flash, and the page at 0 is other flash. */
static bool trace(const uint8_t *code, uint32_t size, cycle_count *count) {
    const trace_range memory[] = {{0, 0x2000, NULL}, {0}};
    const trace_range filled[] = {{0x1000, size, code}, {0}};
    const trace_range data[] = {{0, 0x1000, NULL}, {0}};
    const trace_request request = {.name = "code",
                                   .memory = memory,
                                   .filled = filled,
                                   .code = filled[0],
                                   .data = data,
                                   .start = 0x1000,
                                   .end = 0x1000 + size - 2};
    return trace_run(&request, count);
}

static void a_trace_counts_each_miss_once(void **state) {
    (void)state;
    const uint8_t code[] = {LW_A0_FROM_A1, LW_A0_FROM_A0, C_RET, C_ILLEGAL, C_J_SELF};
    cycle_count count;
    assert_true(trace(code, sizeof code, &count));
    assert_int_equal(count.instructions, 3);
    assert_int_equal(cycles_in_all(&count), 7 + 2 * CACHE_MISS_CYCLES);
    assert_int_equal(count.code_misses, 1);
}

static void a_program_that_traps_gives_no_figure(void **state) {
    (void)state;
    const uint8_t code[] = {C_ILLEGAL, C_J_SELF};
    cycle_count count;
    assert_false(trace(code, sizeof code, &count));
    assert_int_equal(error_recorded(), ERROR_INTERNAL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_load_stalls_only_the_instruction_that_needs_it),
        cmocka_unit_test(slow_arithmetic_and_branches_have_their_latencies),
        cmocka_unit_test(the_cache_keeps_the_lines_used_last),
        cmocka_unit_test(a_trace_counts_each_miss_once),
        cmocka_unit_test(a_program_that_traps_gives_no_figure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
