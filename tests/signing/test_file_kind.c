/* No binary is mistaken for another kind of file. An argument sets how many are tried. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "host/image/input/file_kind.h"

static unsigned long rounds = 1000;
static uint8_t payload[4096];

static void fill(unsigned long seed) {
    unsigned short state[3] = {(unsigned short)seed, (unsigned short)(seed >> 16), 0x5EED};
    for (size_t i = 0; i < sizeof payload; i++) {
        payload[i] = (uint8_t)(nrand48(state) >> 23);
    }
}

static void expect_binary(size_t size, unsigned long seed) {
    const char *kind = NULL;
    assert_true(file_kind((span){payload, size}, &kind));
    if (kind != NULL) {
        fail_msg("%zu bytes of seed %lu are taken for %s", size, seed, kind);
    }
}

/* 65536 rounds try every first two bytes. */
static void random_payloads_are_binaries(void **state) {
    (void)state;
    for (unsigned long seed = 0; seed < rounds; seed++) {
        const uint16_t start = (uint16_t)(seed * 40503);
        fill(seed);
        memcpy(payload, &start, sizeof start);
        expect_binary(sizeof payload >> seed % 9, seed);
    }
}

static void the_short_signature_of_a_format_is_not_enough(void **state) {
    (void)state;
    static const char starts[][3] = {"\x1F\x8B", "\x1F\x9D", "\x78\x9C", "\x30\x82",
                                     "\xFF\xFE", "\xFE\xFF", "\xFF\xD8", "\xC7\x71",
                                     "MZ",       "PK",       "BZ",       "BM",
                                     "S0",       "#!",       "{\"",      "[a"};
    for (size_t i = 0; i < 16 * (sizeof starts / sizeof starts[0]); i++) {
        fill(i);
        memcpy(payload, starts[i / 16], 2);
        expect_binary(sizeof payload, i);
    }
}

static void firmware_may_hold_a_key_and_end_with_an_archive(void **state) {
    (void)state;
    static const char key[] = "\n-----BEGIN PUBLIC KEY-----\n[section]\n";
    static const uint8_t end_of_zip[22] = {'P', 'K', 5, 6};
    fill(1);
    memcpy(payload + 100, key, sizeof key);
    memcpy(payload + sizeof payload - sizeof end_of_zip, end_of_zip, sizeof end_of_zip);
    expect_binary(sizeof payload, 1);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_payloads_are_binaries),
        cmocka_unit_test(the_short_signature_of_a_format_is_not_enough),
        cmocka_unit_test(firmware_may_hold_a_key_and_end_with_an_archive),
    };
    rounds = argc > 1 ? strtoul(argv[1], NULL, 10) : rounds;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
