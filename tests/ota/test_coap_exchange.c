#include "tests/ota/client.h"

TEST(silence_meets_four_retransmissions_with_a_random_doubling_timeout) {
    uint32_t shortest = UINT32_MAX;
    uint32_t longest = 0;
    for (unsigned round = 0; round < 100; round++) {
        connect_to(NULL);
        assert_int_equal(fetch((pqb_coap_request){.reply_size = 1}), PQB_ERR_COAP_TIMEOUT);
        assert_int_equal(wire.sent_count, 5);
        assert_int_equal(wire.now - wire.sent[0].time, 62000);
        const uint32_t first = wire.sent[1].time - wire.sent[0].time;
        for (uint32_t i = 1; i < 4; i++) {
            assert_in_range(wire.sent[i + 1].time - wire.sent[i].time, first << i,
                            (first + 1) << i);
            assert_memory_equal(wire.sent[i].bytes, wire.sent[0].bytes, wire.sent[0].size);
        }
        shortest = first < shortest ? first : shortest;
        longest = first > longest ? first : longest;
    }
    assert_in_range(shortest, 2000, 2100);
    assert_in_range(longest, 2900, 3000);
}

TEST(the_timeout_follows_the_round_trip_within_its_limits) {
    connect_to(serve_blocks);
    const uint32_t delays[] = {10, 5000};
    for (size_t i = 0; i < COUNT_OF(delays); i++) {
        wire.delay_ms = delays[i];
        for (unsigned round = 0; round < 12; round++) {
            assert_int_equal(get(0, 1), PQB_OK);
        }
        wire.sent_count = 0;
        assert_int_equal(get(0, 1), PQB_OK);
        assert_int_equal(wire.sent_count, 1);
        assert_in_range(coap.timeout_ms, i == 0 ? 1000 : 5000, i == 0 ? 1000 : 15000);
    }
}

TEST(a_link_that_is_down_ends_the_transfer_at_once) {
    connect_to(NULL);
    wire.down = true;
    assert_int_equal(get(0, 1), PQB_ERR_LINK_DOWN);
    assert_int_equal(wire.now, wire.sent[0].time);
}

static void answer_separately(const pqb_coap_message *request) {
    pqb_coap_message response = block_for(request, 1024);
    wire_deliver(&(pqb_coap_message){.type = PQB_COAP_ACK, .id = request->id}, 0);
    response.type = PQB_COAP_CON;
    response.id = (uint16_t)(7 + request->block2.offset);
    wire_deliver(&response, 20000);
    wire_deliver(&response, 20001);
}

TEST(a_separate_response_is_awaited_in_silence_and_acknowledged_each_time) {
    connect_to(answer_separately);
    assert_int_equal(get(0, 2048), PQB_OK);
    const pqb_coap_type types[] = {PQB_COAP_CON, PQB_COAP_ACK, PQB_COAP_CON, PQB_COAP_ACK,
                                   PQB_COAP_ACK};
    assert_int_equal(wire.sent_count, COUNT_OF(types));
    for (uint32_t i = 0; i < COUNT_OF(types); i++) {
        assert_int_equal(wire_sent(i).type, types[i]);
    }
    assert_int_equal(wire_sent(3).id, 7);
    assert_int_equal(wire_sent(4).id, 7 + 1024);
}

static void answer_after_strays(const pqb_coap_message *request) {
    const pqb_coap_bytes other = {(const uint8_t *)"a stray!", 8};
    pqb_coap_message response = block_for(request, 1024);
    pqb_coap_message stray = response;
    stray.payload.data += 1;
    stray.id ^= 1;
    wire_deliver(&stray, 0);
    wire_deliver(&(pqb_coap_message){.type = PQB_COAP_RST, .id = stray.id}, 1);
    stray.id = request->id;
    stray.token = other;
    wire_deliver(&stray, 2);
    stray.type = PQB_COAP_CON;
    wire_deliver(&stray, 3);
    wire_deliver_bytes(other, 4);
    response.type = PQB_COAP_NON;
    wire_deliver(&response, 5);
}

TEST(messages_with_another_id_or_token_are_not_the_response) {
    connect_to(answer_after_strays);
    assert_int_equal(get(0, 1024), PQB_OK);
    assert_int_equal(wire.sent_count, 2);
    assert_int_equal(wire_sent(1).type, PQB_COAP_RST);
}

static void answer_after_unusable_messages(const pqb_coap_message *request) {
    /* Each has a marker with no payload. Only the first is confirmable and of this version. */
    const char *const malformed[] = {"\x40\x45\x01\x01\xFF", "\x50\x45\x01\x02\xFF",
                                     "\x60\x45\x01\x03\xFF", "\x80\x45\x01\x04\xFF"};
    for (uint32_t i = 0; i < COUNT_OF(malformed); i++) {
        wire_deliver_bytes((pqb_coap_bytes){(const uint8_t *)malformed[i], 5}, i);
    }
    wire_deliver_bytes((pqb_coap_bytes){(const uint8_t *)malformed[0], 3}, 4);
    pqb_coap_message reserved = wire_response(request, 6 * 32);
    wire_deliver(&reserved, 5);
    reserved.type = PQB_COAP_CON;
    reserved.code = 7 * 32 + 1;
    reserved.id = 0x0105;
    wire_deliver(&reserved, 6);
    const pqb_coap_message response = block_for(request, 1024);
    wire_deliver(&response, 7);
}

TEST(a_format_error_or_a_reserved_code_is_reset_if_confirmable_and_otherwise_ignored) {
    connect_to(answer_after_unusable_messages);
    assert_int_equal(get(0, 1024), PQB_OK);
    assert_int_equal(wire.sent_count, 3);
    assert_memory_equal(wire.sent[1].bytes, "\x70\x00\x01\x01", 4);
    assert_memory_equal(wire.sent[2].bytes, "\x70\x00\x01\x05", 4);
}

static void answer_with_a_reset(const pqb_coap_message *request) {
    wire_deliver(&(pqb_coap_message){.type = PQB_COAP_RST, .id = request->id}, 0);
}

static void answer_with_a_critical_option(const pqb_coap_message *request) {
    pqb_coap_message response = block_for(request, 1024);
    response.path = "unexpected";
    wire_deliver(&response, 0);
}

TEST(a_reset_or_an_unknown_critical_option_fails_the_request) {
    connect_to(answer_with_a_reset);
    assert_int_equal(get(0, 1), PQB_ERR_COAP_REFUSED);
    assert_int_equal(wire.sent_count, 1);
    connect_to(answer_with_a_critical_option);
    assert_int_equal(get(0, 1), PQB_ERR_COAP_REPLY);
}

static void challenge(const pqb_coap_message *request) {
    pqb_coap_message response = wire_response(request, PQB_COAP_UNAUTHORIZED);
    response.echo = (pqb_coap_bytes){resource, PQB_COAP_MAX_ECHO};
    wire_deliver(&response, 0);
}

static void serve_those_who_echo(const pqb_coap_message *request) {
    if (request->echo.size == 0) {
        challenge(request);
    } else {
        assert_memory_equal(request->echo.data, resource, PQB_COAP_MAX_ECHO);
        serve_blocks(request);
    }
}

TEST(an_echo_value_lasts_for_one_transfer) {
    connect_to(serve_those_who_echo);
    assert_int_equal(get(0, 2048), PQB_OK);
    assert_int_equal(wire.sent_count, 3);
    assert_int_equal(pqb_coap_begin(&coap), PQB_OK);
    assert_int_equal(get(0, 1), PQB_OK);
    assert_int_equal(wire_sent(3).echo.size, 0);
    assert_int_equal(wire.renewals, 2);
}

TEST(endless_challenges_are_given_up) {
    connect_to(challenge);
    assert_int_equal(get(0, 1), PQB_ERR_COAP_REFUSED);
    assert_int_equal(wire.sent_count, 4);
}

static uint8_t id_uses[1 << 16];
static uint32_t id_steps_of_one;

static void count_ids(const pqb_coap_message *request) {
    static uint16_t before;
    assert_int_equal(id_uses[request->id]++, 0);
    id_steps_of_one += request->id == before + 1;
    before = request->id;
    serve_blocks(request);
}

TEST(ids_neither_repeat_within_a_transfer_nor_count) {
    connect_to(count_ids);
    for (uint32_t i = 0; i < sizeof id_uses; i++) {
        assert_int_equal(get(0, 1), PQB_OK);
    }
    assert_in_range(id_steps_of_one, 0, 10);
}

TEST(transfers_share_no_id_or_token) {
    connect_to(serve_blocks);
    for (uint32_t i = 0; i < 20; i++) {
        assert_int_equal(pqb_coap_begin(&coap), PQB_OK);
        assert_int_equal(get(0, 1), PQB_OK);
        for (uint32_t j = 0; j < i; j++) {
            assert_int_not_equal(wire_sent(i).id, wire_sent(j).id);
            assert_memory_not_equal(wire_sent(i).token.data, wire_sent(j).token.data, 8);
        }
    }
}

TEST(unusable_settings_are_refused) {
    const pqb_coap_settings unusable[] = {
        {16, 1, 1, 1, 1}, {2048, 1, 1, 1, 1}, {100, 1, 1, 1, 1}, {64, 0, 1, 1, 1},
        {64, 2, 1, 2, 2}, {64, 1, 2, 1, 2},   {64, 1, 1, 2, 1},  {64, 1, 1, 1, UINT32_MAX}};
    connect_to(NULL);
    for (size_t i = 0; i < COUNT_OF(unusable); i++) {
        coap.settings = unusable[i];
        assert_int_equal(pqb_coap_begin(&coap), PQB_ERR_APP_USAGE);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(silence_meets_four_retransmissions_with_a_random_doubling_timeout),
        cmocka_unit_test(the_timeout_follows_the_round_trip_within_its_limits),
        cmocka_unit_test(a_link_that_is_down_ends_the_transfer_at_once),
        cmocka_unit_test(a_separate_response_is_awaited_in_silence_and_acknowledged_each_time),
        cmocka_unit_test(messages_with_another_id_or_token_are_not_the_response),
        cmocka_unit_test(
            a_format_error_or_a_reserved_code_is_reset_if_confirmable_and_otherwise_ignored),
        cmocka_unit_test(a_reset_or_an_unknown_critical_option_fails_the_request),
        cmocka_unit_test(an_echo_value_lasts_for_one_transfer),
        cmocka_unit_test(endless_challenges_are_given_up),
        cmocka_unit_test(ids_neither_repeat_within_a_transfer_nor_count),
        cmocka_unit_test(transfers_share_no_id_or_token),
        cmocka_unit_test(unusable_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
