/* SMP's framing and CBOR, with good requests and bad. */
#include <string.h>

#include "lib/format/cbor_reader.h"
#include "lib/recovery/smp_serial.h"
#include "tests/recovery/session.h"

#define BYTES(literal) ((span){(const uint8_t *)(literal), sizeof(literal) - 1})
#define SPAN(from) ((span){(from).data, (from).size})

static int start(void **state) {
    (void)state;
    provision(&sim_usual);
    return enter_recovery() == PQB_OK ? 0 : -1;
}

static void echo(const char *text) {
    request(WIRE_ECHO, wire_with(NULL, "d", cbor_build_string(text)));
}

static void echo_packet(buffer *packet) {
    AUTO_BUFFER message = {0};
    wire_message(&message, WIRE_ECHO, BYTES("\xA1\x61\x64\x62hi"));
    wire_packet(packet, SPAN(message));
}

/* What is queued gets no response, and does not spoil the next request. */
static void expect_ignored(void) {
    echo("next");
    serve();
    expect_response("{'r':'next'}");
    assert_int_equal(from_device.size, 0);
}

static void expect_answer(span body, const char *answer) {
    wire_raw_request(&to_device, WIRE_ECHO, body);
    serve();
    expect_response("%s", answer);
}

TEST(the_writer_agrees_with_libcbor_at_each_width) {
    static const uint32_t values[] = {0, 23, 24, 255, 256, 65535, 65536, INT32_MAX};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        uint8_t ours[32];
        uint8_t theirs[32];
        pqb_cbor_writer writer = {.out = ours, .capacity = sizeof ours};
        pqb_cbor_put_int(&writer, (int32_t)values[i]);
        pqb_cbor_put_int(&writer, -1 - (int32_t)values[i]);
        pqb_cbor_put_tag(&writer, values[i]);
        size_t size = cbor_encode_uint(values[i], theirs, 9);
        size += cbor_encode_negint(values[i], theirs + size, 9);
        size += cbor_encode_tag(values[i], theirs + size, 9);
        assert_int_equal(writer.size, size);
        assert_memory_equal(ours, theirs, size);
    }
}

TEST(the_writer_stops_for_good_at_an_overflow) {
    uint8_t out[4];
    pqb_cbor_writer writer = {.out = out, .capacity = sizeof out};
    pqb_cbor_put_text(&writer, "four");
    pqb_cbor_put_bool(&writer, true);
    assert_true(writer.overflow);
    assert_int_equal(writer.size, 1);
}

TEST(an_echo_of_any_size_comes_back_until_it_is_too_large) {
    const size_t most = PQB_SMP_MAX_MESSAGE - 15; /* less the header and the rest of the map */
    AUTO_BUFFER text = {0};
    buffer_extend(&text, 'e', 40000);
    for (size_t size = 0; size <= most; size += size < 200 || size > most - 100 ? 1 : 50) {
        echo((const char *)text.data + text.size - size);
        serve();
        expect_response("{'r':'%s'}", text.data + text.size - size);
    }
    echo((const char *)text.data + text.size - most - 1);
    echo((const char *)text.data);
    serve();
    expect_response("{'rc':7}");
    expect_response("{'rc':7}");
}

TEST(a_response_has_the_version_and_numbers_of_its_request) {
    request((wire_header){0x00, 0, 6, 1}, NULL);
    request((wire_header){0x0A, 0x4001, 9, 255}, NULL);
    request((wire_header){0x10, 0, 6, 3}, NULL);
    serve();
    assert_int_equal(expect_response("{'buf_size':2048,'buf_count':1}").operation, 0x01);
    const wire_header header = expect_response("{'rc':8}");
    assert_true(header.operation == 0x0B && header.group == 0x4001 && header.id == 9 &&
                header.sequence == 255);
    assert_int_equal(expect_response("{'rc':13}").operation, 0x09);
}

TEST(a_reset_is_answered_and_ends_recovery) {
    request((wire_header){0, 0, 5, 0}, NULL); /* as a read, it is no reset */
    wire_raw_request(&to_device, WIRE_RESET, BYTES(""));
    echo("too late");
    serve();
    expect_response("{'rc':8}");
    expect_response("{}");
    assert_int_equal(from_device.size, 0);
}

TEST(lines_may_have_any_length_padding_carriage_returns_and_noise_between) {
    AUTO_BUFFER packet = {0};
    echo_packet(&packet);
    for (size_t per_line = 1; per_line <= packet.size; per_line++) {
        AUTO_BUFFER lines = {0};
        wire_lines(&lines, SPAN(packet), per_line);
        for (size_t i = 0; i < lines.size; i++) {
            buffer_printf(&to_device, lines.data[i] == '\n' ? "\r%cnoise\n" : "%c", lines.data[i]);
        }
        serve();
        expect_response("{'r':'hi'}");
    }
}

TEST(a_packet_with_any_bit_changed_is_ignored) {
    AUTO_BUFFER packet = {0};
    echo_packet(&packet);
    for (size_t bit = 0; bit < 8 * packet.size; bit++) {
        packet.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        wire_lines(&to_device, SPAN(packet), 9);
        packet.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        expect_ignored();
    }
}

TEST(a_frame_that_is_cut_short_spoiled_or_endless_is_ignored) {
    AUTO_BUFFER packet = {0};
    AUTO_BUFFER lines = {0};
    echo_packet(&packet);
    wire_lines(&lines, SPAN(packet), 9);
    for (size_t at = 0; at < lines.size; at++) {
        buffer_append(&to_device, lines.data, at);
        expect_ignored();
        buffer_append(&to_device, lines.data, lines.size);
        to_device.data[at] = '!';
        expect_ignored();
    }
    buffer_printf(&to_device, "\x06\x09");
    buffer_extend(&to_device, '/', 200000);
    buffer_printf(&to_device, "\n");
    expect_ignored();
}

TEST(responses_and_messages_without_a_whole_header_are_ignored) {
    request((wire_header){1, 0, 6, 0}, NULL);
    request((wire_header){3, 0, 5, 0}, NULL);
    for (size_t size = 0; size < PQB_SMP_HEADER_SIZE; size++) {
        AUTO_BUFFER packet = {0};
        wire_packet(&packet, (span){(uint8_t[PQB_SMP_HEADER_SIZE]){0}, size});
        wire_lines(&to_device, SPAN(packet), 93);
    }
    expect_ignored();
}

TEST(a_header_cannot_claim_what_an_earlier_request_left) {
    AUTO_BUFFER packet = {0};
    echo("a secret");
    wire_packet(&packet, BYTES("\x02\0\0\x0D\0\0\0\0\xBF\x61\x64\x68"));
    wire_lines(&to_device, SPAN(packet), 93);
    serve();
    expect_response("{'r':'a secret'}");
    expect_response("{'rc':3}");
}

TEST(unknown_entries_of_every_type_are_skipped) {
    expect_answer(BYTES("\xA8"
                        "\x62\x64\x64\x61x"                        /* "dd": "x" */
                        "\x61\x64\x62hi"                           /* "d": "hi" */
                        "\x60\x61x"                                /* "": "x" */
                        "\x62\x64\0\x61x"                          /* "d\0": "x" */
                        "\x20\xFB\x40\xFF\xFF\xFF\xFF\xFF\xFF\xFF" /* -1: a double */
                        "\x80\xBF\x61\x64\x61x\xFF"                /* []: {_ "d": "x"} */
                        "\xF6\xC1\x82\x5F\x41\xFF\xFF\xA0"         /* null: 1([(_ h'FF'), {}]) */
                        "\x41\x64\x9F\x9F\xFF\xA1\x01\x02\xFF"),   /* h'64': [_ [_ ], {1: 2}] */
                  "{'r':'hi'}");
}

TEST(nesting_is_skipped_up_to_a_limit) {
    static const uint8_t openers[] = {0x81, 0x9F, 0xC1};
    static const size_t depths[] = {PQB_CBOR_MAX_DEPTH, PQB_CBOR_MAX_DEPTH + 1, 1000};
    for (size_t i = 0; i < COUNT_OF(openers) * COUNT_OF(depths); i++) {
        const uint8_t opener = openers[i / COUNT_OF(depths)];
        const size_t depth = depths[i % COUNT_OF(depths)];
        AUTO_BUFFER body = {0};
        buffer_printf(&body, "\xA2\x61x");
        buffer_extend(&body, opener, depth);
        buffer_extend(&body, 1, 1);
        buffer_extend(&body, 0xFF, opener == 0x9F ? depth : 0);
        buffer_printf(&body, "\x61\x64\x62hi");
        expect_answer(SPAN(body), depth <= PQB_CBOR_MAX_DEPTH ? "{'r':'hi'}" : "{'rc':3}");
    }
}

TEST(malformed_cbor_is_refused) {
    const span values[] = {
        BYTES(""),
        BYTES("\xFF"),                                 /* a break with nothing to end */
        BYTES("\x1C\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), /* a reserved width */
        BYTES("\x1F\xFF"),                             /* an indefinite number */
        BYTES("\x19\x01"),
        BYTES("\x62x"),
        BYTES("\x5A\xFF\xFF\xFF\xFF"),
        BYTES("\x5B\0\0\0\x01\0\0\0\0"), /* 2^32 bytes */
        BYTES("\xBA\x80\0\0\0"),         /* twice this count wraps to 0 */
        BYTES("\x9F\x01"),
    };
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        AUTO_BUFFER body = {0};
        buffer_printf(&body, "\xA2\x61\x64\x62hi\x61x");
        buffer_append(&body, values[i].data, values[i].size);
        expect_answer(SPAN(body), "{'rc':3}");
    }
    expect_answer(BYTES("\x82\x61\x64\x62hi"), "{'rc':3}");
    expect_answer(BYTES("\xBF\x61\x64\x62hi"), "{'rc':3}");
    expect_answer(BYTES("\xA1\x61\x64\x42hi"), "{'rc':3}");
    expect_answer(BYTES("\xA1\x61\x64\x7F\x62hi\xFF"), "{'rc':3}");
}

TEST(mutated_requests_get_one_response_each_and_write_only_where_they_may) {
    static const uint8_t upload[] = "\xA4\x63off\x00\x63len\x18\x08\x64\x64\x61ta\x48"
                                    "12345678\x64hash\x9F\x40\xFF";
    uint64_t seed = 1;
    nor_clear_counts(&sim.device.flash);
    for (unsigned round = 0; round < 5000; round++) {
        uint8_t body[sizeof upload];
        memcpy(body, upload, sizeof body);
        for (unsigned changes = round % 4; changes > 0; changes--) {
            body[nor_random(&seed) % sizeof body] = (uint8_t)nor_random(&seed);
        }
        wire_header header = {2, 1, (uint8_t)(round % 3 != 0 ? 1 : nor_random(&seed) % 8), 0};
        wire_raw_request(&to_device, header, (span){body, sizeof body});
        serve();
        json_t *response = wire_take_response(&from_device, &header);
        assert_true(json_is_object(response));
        json_decref(response);
    }
    const nor_flash *flash = &sim.device.flash;
    const nor_sector all = nor_total(flash, (pqb_region){0, flash->size});
    const nor_sector slot = nor_total(flash, SIM_LAYOUT->secondary);
    const nor_sector journal = nor_total(flash, SIM_LAYOUT->journal);
    assert_true(slot.writes > 0);
    assert_int_equal(all.writes + all.erases,
                     slot.writes + slot.erases + journal.writes + journal.erases);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_writer_agrees_with_libcbor_at_each_width),
        cmocka_unit_test(the_writer_stops_for_good_at_an_overflow),
        cmocka_unit_test(an_echo_of_any_size_comes_back_until_it_is_too_large),
        cmocka_unit_test(a_response_has_the_version_and_numbers_of_its_request),
        cmocka_unit_test(a_reset_is_answered_and_ends_recovery),
        cmocka_unit_test(lines_may_have_any_length_padding_carriage_returns_and_noise_between),
        cmocka_unit_test(a_packet_with_any_bit_changed_is_ignored),
        cmocka_unit_test(a_frame_that_is_cut_short_spoiled_or_endless_is_ignored),
        cmocka_unit_test(responses_and_messages_without_a_whole_header_are_ignored),
        cmocka_unit_test(a_header_cannot_claim_what_an_earlier_request_left),
        cmocka_unit_test(unknown_entries_of_every_type_are_skipped),
        cmocka_unit_test(nesting_is_skipped_up_to_a_limit),
        cmocka_unit_test(malformed_cbor_is_refused),
        cmocka_unit_test(mutated_requests_get_one_response_each_and_write_only_where_they_may),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}
