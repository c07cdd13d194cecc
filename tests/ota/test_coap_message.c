#include <stdlib.h>
#include <string.h>

#include "tests/ota/wire.h"
#include "tests/sim/nor.h"

#define BYTES(text) ((pqb_coap_bytes){(const uint8_t *)(text), sizeof(text) - 1})

/* Worked out by hand, from RFC 7252 section 3.1 and RFC 7959 section 2.2. */
#define POST                                                                                       \
    "\x42\x02\x12\x34tk"                                                                           \
    "\xB1x\x0D\x01ghijklmnopqrst" /* Uri-Path, twice */                                            \
    "\xC1\x02"                    /* Block2: number 0, of 64 bytes */                              \
    "\x42\x01\x2E"                /* Block1: number 18, of 1024 bytes, and more */                 \
    "\xD2\xD4mn"                  /* Echo */                                                       \
    "\xD1\x1Bt"                   /* Request-Tag */                                                \
    "\xFFpayload"

/* Reads from a block of exactly the datagram's size, so that the sanitizer sees any overrun. */
static bool reads(pqb_coap_bytes datagram, pqb_coap_message *message) {
    uint8_t *copy = malloc(datagram.size + 1);
    assert_non_null(copy);
    memcpy(copy + 1, datagram.data, datagram.size);
    const bool valid = pqb_coap_read(message, copy + 1, datagram.size);
    const pqb_coap_bytes parts[] = {message->token, message->echo, message->payload};
    for (size_t i = 0; valid && i < COUNT_OF(parts); i++) {
        assert_true(parts[i].size == 0 || (parts[i].data > copy && parts[i].data + parts[i].size <=
                                                                       copy + 1 + datagram.size));
    }
    assert_true(message->echo.size <= PQB_COAP_MAX_ECHO);
    free(copy);
    return valid;
}

TEST(a_request_is_written_as_the_standards_say_or_not_at_all) {
    const pqb_coap_message message = {.code = PQB_COAP_POST,
                                      .id = 0x1234,
                                      .token = BYTES("tk"),
                                      .path = "x/ghijklmnopqrst",
                                      .block1 = {1024, 18 * 1024, true},
                                      .block2 = {64, 0, false},
                                      .echo = BYTES("mn"),
                                      .request_tag = BYTES("t"),
                                      .payload = BYTES("payload")};
    uint8_t datagram[sizeof POST - 1];
    assert_int_equal(pqb_coap_write(&message, datagram, sizeof datagram), sizeof datagram);
    assert_memory_equal(datagram, POST, sizeof datagram);
    for (uint32_t lack = 1; lack <= sizeof datagram; lack++) {
        assert_int_equal(pqb_coap_write(&message, datagram + lack, sizeof datagram - lack), 0);
    }
}

TEST(an_option_far_from_the_one_before_takes_two_more_bytes) {
    const pqb_coap_message message = {.code = PQB_COAP_GET, .request_tag = BYTES("t")};
    uint8_t datagram[8];
    assert_int_equal(pqb_coap_write(&message, datagram, sizeof datagram), sizeof datagram);
    assert_memory_equal(datagram + 4, "\xE1\x00\x17t", 4);
}

TEST(its_fields_are_read_back) {
    pqb_coap_message message;
    assert_true(pqb_coap_read(&message, (const uint8_t *)POST, sizeof POST - 1));
    assert_int_equal(message.id, 0x1234);
    assert_memory_equal(message.token.data, "tk", 2);
    assert_int_equal(message.block1.offset, 18 * 1024);
    assert_true(message.block1.more && !message.block2.more);
    assert_int_equal(message.block2.size, 64);
    assert_memory_equal(message.echo.data, "mn", 2);
    assert_int_equal(message.payload.size, 7);
}

TEST(format_errors_are_refused) {
    const pqb_coap_bytes malformed[] = {
        BYTES(""),
        BYTES("\x60\x45\x00"),                     /* no whole header */
        BYTES("\xA0\x45\x00\x01"),                 /* version 2 */
        BYTES("\x69\x45\x00\x01ninebytes"),        /* too long a token */
        BYTES("\x64\x45\x00\x01tok"),              /* half a token */
        BYTES("\x61\x00\x00\x01t"),                /* an empty message that is not */
        BYTES("\x60\x45\x00\x01\xFF"),             /* a marker with no payload */
        BYTES("\x60\x45\x00\x01\xF0\x00\x00"),     /* the reserved delta */
        BYTES("\x60\x45\x00\x01\x2F\x00\x00"),     /* the reserved length */
        BYTES("\x60\x45\x00\x01\xD0"),             /* no byte of delta */
        BYTES("\x60\x45\x00\x01\x2E\x00"),         /* half a length */
        BYTES("\x60\x45\x00\x01\x23xy"),           /* half a value */
        BYTES("\x60\x45\x00\x01\xE0\xFE\xF2\x10"), /* option 65536 */
    };
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        pqb_coap_message message;
        assert_false(reads(malformed[i], &message));
    }
}

TEST(critical_options_must_be_understood_and_others_need_not) {
    const pqb_coap_bytes critical[] = {
        BYTES("\x60\x45\x00\x01\x90"),                     /* OSCORE */
        BYTES("\x60\x45\x00\x01\xD1\x0A\x07"),             /* the reserved block size */
        BYTES("\x60\x45\x00\x01\xD4\x0A\x00\x00\x00\x06"), /* too long a block number */
        BYTES("\x60\x45\x00\x01\xD1\x0A\x06\x01\x16"),     /* Block2 twice */
    };
    pqb_coap_message message;
    for (size_t i = 0; i < COUNT_OF(critical); i++) {
        assert_true(reads(critical[i], &message) && message.not_understood);
    }
    assert_true(reads(BYTES("\x60\x45\x00\x01\x41t\xDD\xEB\x1C"
                            "an Echo value that has forty-one bytes..."),
                      &message));
    assert_true(!message.not_understood && message.echo.size == 0);
}

TEST(damaged_datagrams_are_never_read_past_their_end) {
    uint64_t random = 1;
    uint32_t valid = 0;
    for (uint32_t round = 0; round < 100000; round++) {
        uint8_t datagram[sizeof POST - 1];
        pqb_coap_message message;
        memcpy(datagram, POST, sizeof datagram);
        for (uint32_t changes = 0; changes < round % 5; changes++) {
            const uint32_t draw = nor_random(&random);
            datagram[(draw >> 8) % sizeof datagram] = (uint8_t)draw;
        }
        valid += reads((pqb_coap_bytes){datagram, nor_random(&random) % (sizeof datagram + 1)},
                       &message);
    }
    assert_in_range(valid, 5000, 50000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_is_written_as_the_standards_say_or_not_at_all),
        cmocka_unit_test(an_option_far_from_the_one_before_takes_two_more_bytes),
        cmocka_unit_test(its_fields_are_read_back),
        cmocka_unit_test(format_errors_are_refused),
        cmocka_unit_test(critical_options_must_be_understood_and_others_need_not),
        cmocka_unit_test(damaged_datagrams_are_never_read_past_their_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
