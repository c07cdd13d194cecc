/* The maker and the device's decoder. Every stream and every CRC here is liblzma's. */
#include <stdlib.h>
#include <string.h>

#include "host/base/file.h"
#include "host/image/patch/segments.h"
#include "tests/patches/samples.h"
#include "tests/sim/expect.h"
#include "tests/sim/nor.h"

#define BYTES(...) ((span){(const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})})
#define TEXT(literal) ((span){(const uint8_t *)(literal), sizeof(literal) - 1})
#define COMMAND(kind, count) ((count) << 2 | PQB_COMMAND_##kind)

static const span nothing;

static bool same(span a, span b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* Returns the patch's size. */
static size_t round_trip(span base, span target) {
    AUTO_BUFFER patch = {0};
    AUTO_BUFFER made = {0};
    assert_true(patch_make(base, target, &patch));
    assert_int_equal(patch_apply(base, span_of(&patch), &made), PQB_OK);
    assert_true(same(span_of(&made), target));
    for (size_t at = 0; at < patch.size; at = patch_next_segment(span_of(&patch), at)) {
        assert_true(patch_next_segment(span_of(&patch), at) - at <= SEGMENT_MAX_SIZE);
    }
    return patch.size;
}

TEST(random_pairs_make_the_round_trip) {
    for (uint64_t round = 0; round < 120; round++) {
        uint64_t seed = round;
        AUTO_BUFFER base = {0};
        AUTO_BUFFER target = {0};
        (round % 3 == 0 ? sample_noise
                        : sample_code)(&seed, 1 + nor_random(&seed) % (2U << round % 16), &base);
        sample_edit(&seed, span_of(&base), &target);
        round_trip(round % 5 == 0 ? nothing : span_of(&base), span_of(&target));
    }
}

TEST(real_programs_make_the_round_trip) {
    static const char *const names[] = {"hello", "no-confirm", "sensor"};
    buffer programs[COUNT_OF(names)] = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        AUTO_TEXT path = text_format("%s/examples/%s.bin", getenv("PQBOOT_BUILD"), names[i]);
        assert_true(file_read(path, CONTAINER_MAX_FILE, &programs[i]));
    }
    for (size_t i = 0; i < COUNT_OF(names) * COUNT_OF(names); i++) {
        const span target = span_of(&programs[i % COUNT_OF(names)]);
        assert_true(round_trip(span_of(&programs[i / COUNT_OF(names)]), target) < target.size);
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        buffer_free(&programs[i]);
    }
}

TEST(sizes_at_the_ends_of_pieces_pages_and_segments_make_the_round_trip) {
    static const size_t sizes[] = {1, 9, 255, 256, 257, 4095, 4096, 4097, 20480, 24576, 70000};
    AUTO_BUFFER noise = {0};
    sample_noise(&(uint64_t){1}, 70001, &noise);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const span target = {noise.data + 1, sizes[i]};
        round_trip(nothing, target);
        assert_true(round_trip((span){noise.data, sizes[i] + 1}, target) < 60);
    }
}

/* A matcher that searches at every byte of such runs takes hours. */
TEST(long_runs_with_a_few_changes_cost_a_few_bytes) {
    for (size_t period = 1; period <= 3; period += 2) {
        AUTO_BUFFER base = {0};
        AUTO_BUFFER target = {0};
        uint8_t *bytes = buffer_extend(&base, 0, 1 << 20);
        for (size_t i = 0; i < base.size; i++) {
            bytes[i] = (uint8_t)(i % period);
        }
        buffer_append(&target, base.data, base.size);
        base.data[400000] = 77;
        target.data[900000] = 88;
        assert_true(round_trip(span_of(&base), span_of(&target)) < 100);
    }
}

static void make_pair(buffer *base, buffer *target, buffer *patch, size_t added) {
    uint64_t seed = 7;
    sample_code(&seed, 3000, base);
    sample_noise(&seed, added, target);
    buffer_append(target, base->data, base->size);
    target->data[target->size - 100]++;
    assert_true(patch_make(span_of(base), span_of(target), patch));
}

TEST(a_changed_bit_or_a_wrong_length_never_gives_another_target) {
    AUTO_BUFFER base = {0};
    AUTO_BUFFER target = {0};
    AUTO_BUFFER patch = {0};
    make_pair(&base, &target, &patch, 60);
    for (size_t bit = 0; bit < 8 * patch.size; bit++) {
        AUTO_BUFFER made = {0};
        patch.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_int_not_equal(patch_apply(span_of(&base), span_of(&patch), &made), PQB_OK);
        patch.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    const size_t size = patch.size;
    buffer_extend(&patch, 0, 40);
    for (size_t length = 0; length < patch.size; length++) {
        AUTO_BUFFER made = {0};
        assert_int_equal(patch_apply(span_of(&base), (span){patch.data, length}, &made),
                         length == size ? PQB_OK : PQB_ERR_PATCH_DAMAGED);
    }
}

TEST(a_wrong_base_is_noticed_before_any_write) {
    AUTO_BUFFER base = {0};
    AUTO_BUFFER target = {0};
    AUTO_BUFFER patch = {0};
    AUTO_BUFFER made = {0};
    make_pair(&base, &target, &patch, 600);
    assert_int_equal(patch_apply((span){base.data, base.size - 1}, span_of(&patch), &made),
                     PQB_ERR_PATCH_BASE);
    base.data[base.size - 1]++;
    assert_int_equal(patch_apply(span_of(&base), span_of(&patch), &made), PQB_ERR_PATCH_BASE);
    assert_int_equal(made.size, 0);
}

TEST(a_segment_that_is_missing_or_repeated_is_noticed) {
    static const char *const orders[] = {"12", "02", "01", "0012", "0122", "021"};
    AUTO_BUFFER base = {0};
    AUTO_BUFFER target = {0};
    AUTO_BUFFER patch = {0};
    make_pair(&base, &target, &patch, 50000);
    size_t starts[4] = {0};
    for (size_t i = 1; i < COUNT_OF(starts); i++) {
        starts[i] = patch_next_segment(span_of(&patch), starts[i - 1]);
    }
    assert_int_equal(starts[3], patch.size);
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        AUTO_BUFFER spoilt = {0};
        AUTO_BUFFER made = {0};
        for (const char *next = orders[i]; *next != '\0'; next++) {
            const size_t *start = &starts[*next - '0'];
            buffer_append(&spoilt, patch.data + start[0], start[1] - start[0]);
        }
        assert_int_equal(patch_apply(span_of(&base), span_of(&spoilt), &made),
                         PQB_ERR_PATCH_DAMAGED);
    }
}

/* The base that the patch names is followed by more that could be read. */
static pqb_err run_commands(span target, span commands) {
    AUTO_BUFFER patch = {0};
    AUTO_BUFFER made = {0};
    sample_patch(TEXT("abcd"), target, commands, &patch);
    const pqb_err result = patch_apply(TEXT("abcdefgh"), span_of(&patch), &made);
    assert_true(made.size <= target.size);
    return result;
}

TEST(commands_mean_what_the_format_says) {
    assert_int_equal(
        run_commands(TEXT("cdxba"), BYTES(COMMAND(SEEK, 4), COMMAND(COPY, 2), COMMAND(INSERT, 1),
                                          'x', COMMAND(SEEK, 9), COMMAND(ADD, 0) | 128, 1, 1, 255)),
        PQB_OK);
}

/* The words are riscv64-unknown-elf-as's, for two calls of a goal that moves from 0x800 to 0x1234,
 * while they move from 0 to 2. The patch corrects only the first. */
TEST(a_jump_follows_the_last_one_to_the_same_goal) {
    const span base = BYTES(0xEF, 0x00, 0x10, 0x00, 0xEF, 0x00, 0xC0, 0x7F);
    const span target = BYTES(1, 0, 0xEF, 0x10, 0x20, 0x23, 0xEF, 0x10, 0xE0, 0x22);
    AUTO_BUFFER patch = {0};
    AUTO_BUFFER made = {0};
    sample_patch(base, target,
                 BYTES(COMMAND(INSERT, 2), 1, 0, COMMAND(ADD, 8), 0, 0x10, 0x10, 0x23, 0, 0, 0, 0),
                 &patch);
    assert_int_equal(patch_apply(base, span_of(&patch), &made), PQB_OK);
    assert_true(same(span_of(&made), target));
}

TEST(commands_cannot_leave_the_base_or_the_target_or_spin) {
    const struct {
        span target;
        span commands;
    } cases[] = {
        {TEXT("abcde"), BYTES(COMMAND(COPY, 5))},
        {TEXT("abcde"), BYTES(COMMAND(ADD, 5), 0, 0, 0, 0, 0)},
        {TEXT("f"), BYTES(COMMAND(SEEK, 10), COMMAND(COPY, 1))},
        {TEXT("a"), BYTES(COMMAND(SEEK, 3), COMMAND(COPY, 1))},
        {TEXT("a"), BYTES(COMMAND(INSERT, 2), 'a', COMMAND(COPY, 1))},
        {TEXT("ab"), BYTES(COMMAND(INSERT, 2), 'a')},
        {TEXT("a"), BYTES(COMMAND(COPY, 1), 128)},
        {TEXT("a"), BYTES(COMMAND(COPY, 0), COMMAND(COPY, 1))},
        {TEXT("a"), BYTES(COMMAND(SEEK, 2), COMMAND(SEEK, 3), COMMAND(COPY, 1))},
        {TEXT("a"), BYTES(COMMAND(COPY, 1) | 128, 128, 128, 128, 16)},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(run_commands(cases[i].target, cases[i].commands), PQB_ERR_PATCH_DAMAGED);
    }
}

/* A stream of ones starts with a match, when there is nothing to repeat. */
TEST(a_match_cannot_show_what_the_window_held_before) {
    static pqb_lzma lzma;
    pqb_lzma_begin(&lzma);
    for (uint32_t i = 0; !pqb_lzma_is_full(&lzma); i++) {
        pqb_lzma_give(&lzma, i == 0 ? 0 : 0xF0);
    }
    assert_int_equal(pqb_lzma_next(&lzma), PQB_LZMA_DAMAGED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_pairs_make_the_round_trip),
        cmocka_unit_test(real_programs_make_the_round_trip),
        cmocka_unit_test(sizes_at_the_ends_of_pieces_pages_and_segments_make_the_round_trip),
        cmocka_unit_test(long_runs_with_a_few_changes_cost_a_few_bytes),
        cmocka_unit_test(a_changed_bit_or_a_wrong_length_never_gives_another_target),
        cmocka_unit_test(a_wrong_base_is_noticed_before_any_write),
        cmocka_unit_test(a_segment_that_is_missing_or_repeated_is_noticed),
        cmocka_unit_test(commands_mean_what_the_format_says),
        cmocka_unit_test(a_jump_follows_the_last_one_to_the_same_goal),
        cmocka_unit_test(commands_cannot_leave_the_base_or_the_target_or_spin),
        cmocka_unit_test(a_match_cannot_show_what_the_window_held_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
