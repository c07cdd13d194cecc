#include "tests/ota/client.h"

typedef struct {
    uint32_t largest;  /* block that it takes or gives */
    bool insists;      /* it refuses a larger one, where it could take it and ask for less */
    uint32_t restarts; /* how often it will lose an upload */
    uint32_t received;
    uint8_t body[sizeof resource];
} mirror_state;

static mirror_state mirror;

/* Answers a POST with its own body. */
static void reflect(const pqb_coap_message *request) {
    const pqb_coap_block *block = &request->block1;
    pqb_coap_message response = wire_response(request, PQB_COAP_CONTINUE);
    if (mirror.insists && block->size > mirror.largest) {
        response.code = PQB_COAP_TOO_LARGE;
    } else if (block->offset > mirror.received) {
        response.code = PQB_COAP_INCOMPLETE;
    } else {
        if (block->size != 0) {
            memcpy(mirror.body + block->offset, request->payload.data, request->payload.size);
            mirror.received = block->offset + request->payload.size;
        }
        if (!block->more) {
            response =
                wire_block(request, (pqb_coap_bytes){mirror.body, mirror.received}, mirror.largest);
        } else if (mirror.restarts > 0) {
            mirror.restarts--;
            mirror.received = 0;
        }
    }
    response.block1 = (pqb_coap_block){block->size < mirror.largest ? block->size : mirror.largest,
                                       block->offset, block->more};
    wire_deliver(&response, 0);
}

static pqb_err post(mirror_state server) {
    mirror = server;
    return fetch((pqb_coap_request){
        .body = resource, .body_size = sizeof resource, .reply_size = sizeof resource});
}

TEST(bodies_and_replies_cross_a_bad_link_in_blocks_of_every_size) {
    for (uint32_t size = PQB_COAP_MIN_BLOCK; size <= PQB_COAP_MAX_BLOCK; size *= 2) {
        connect_to(reflect);
        coap.settings.block_size = size;
        coap.settings.patience_ms = 3600 * 1000;
        wire.lossy = true;
        assert_int_equal(pqb_coap_begin(&coap), PQB_OK);
        assert_int_equal(post((mirror_state){.largest = 1024}), PQB_OK);
        assert_int_equal(wire_sent(0).payload.size, size);
        wire.server = serve_blocks;
        assert_int_equal(get(1024, 1976), PQB_OK);
    }
}

TEST(a_server_may_choose_smaller_blocks) {
    for (unsigned insists = 0; insists < 2; insists++) {
        connect_to(reflect);
        assert_int_equal(post((mirror_state){.largest = 16, .insists = insists}), PQB_OK);
        assert_int_equal(wire_sent(1).block1.size, 16);
        assert_int_equal(wire_sent(1).block1.offset, insists ? 0 : 1024);
    }
}

TEST(blocks_shrink_to_what_the_link_carries_in_either_direction) {
    for (uint32_t size = PQB_COAP_MIN_BLOCK; size < PQB_COAP_MAX_BLOCK; size *= 2) {
        for (unsigned narrow = 1; narrow <= 3; narrow++) {
            connect_to(reflect);
            wire.most_sent = narrow & 1 ? size + 30 : 0;
            wire.most_received = narrow & 2 ? size + 30 : 0;
            assert_int_equal(post((mirror_state){.largest = 1024}), PQB_OK);
            assert_in_range(wire.sent_count, 0, 2 * sizeof resource / size + 45);
        }
        connect_to(serve_blocks);
        wire.most_received = size + 30;
        assert_int_equal(get(1024, 1024), PQB_OK);
        assert_int_equal(get(1024, 1024), PQB_OK);
        assert_int_equal(coap.transfer.block_size, size);
    }
}

static uint32_t requests_for_a_chunk(void) {
    const uint32_t before = wire.sent_count;
    assert_int_equal(get(1024, 1024), PQB_OK);
    return wire.sent_count - before;
}

TEST(blocks_grow_again_once_large_ones_arrive) {
    connect_to(serve_blocks);
    wire.most_received = 100;
    assert_true(requests_for_a_chunk() > 16);
    wire.most_received = 0;
    for (unsigned i = 0; i < 6; i++) {
        (void)requests_for_a_chunk();
    }
    assert_int_equal(requests_for_a_chunk(), 1);
}

TEST(a_size_that_keeps_failing_is_tried_ever_more_rarely) {
    connect_to(serve_blocks);
    wire.most_received = 100;
    for (unsigned i = 0; i < 256; i++) {
        (void)requests_for_a_chunk();
    }
    assert_in_range(wire.sent_count, 256 * 16, 256 * 16 + 40);
}

TEST(silence_takes_no_more_than_the_patience_and_lowers_no_size_that_has_crossed) {
    connect_to(NULL);
    assert_int_equal(get(0, 1024), PQB_ERR_COAP_TIMEOUT);
    assert_int_equal(wire.now - wire.sent[0].time, coap.settings.patience_ms);

    connect_to(serve_blocks);
    assert_int_equal(requests_for_a_chunk(), 1);
    wire.server = NULL;
    assert_int_equal(get(0, 1024), PQB_ERR_COAP_TIMEOUT);
    wire.server = serve_blocks;
    assert_int_equal(requests_for_a_chunk(), 1);
}

static bool last_was_short(void) {
    return wire.sent[wire.sent_count - 1].size <= 48;
}

/* As the first release's server does, which has no short paths. */
static void serve_whole_paths(const pqb_coap_message *request) {
    const pqb_coap_message response =
        last_was_short() ? wire_response(request, PQB_COAP_NOT_FOUND) : block_for(request, 1024);
    wire_deliver(&response, 0);
}

static void know_no_blob(const pqb_coap_message *request) {
    pqb_coap_message response = wire_response(request, PQB_COAP_NOT_FOUND);
    if (request->echo.size == 0) {
        response.code = PQB_COAP_UNAUTHORIZED;
        response.echo = (pqb_coap_bytes){resource, 14};
    }
    wire_deliver(&response, 0);
}

TEST(only_a_server_without_short_paths_is_sent_whole_ones) {
    const pqb_coap_request request = {
        .path = "blob/0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef",
        .reply = reply,
        .reply_size = 2048,
        .partial = true,
        .abbreviate = true};
    connect_to(serve_whole_paths);
    assert_int_equal(pqb_coap_fetch(&coap, &request), PQB_OK);
    assert_int_equal(wire.sent_count, 3);

    pqb_coap_request far = request;
    far.offset = 15 << 20; /* whose block has the longest number */
    connect_to(know_no_blob);
    assert_int_equal(pqb_coap_fetch(&coap, &far), PQB_ERR_COAP_REFUSED);
    assert_int_equal(wire.sent_count, 2);
    assert_true(last_was_short());
}

/* The Request-Tag is the last option. */
static const uint8_t *tag_of(uint32_t nth) {
    return wire_sent(nth).payload.data - 1 - 4;
}

TEST(a_lost_upload_starts_again_under_a_new_tag_but_not_for_ever) {
    connect_to(reflect);
    assert_int_equal(post((mirror_state){.largest = 1024, .restarts = 2}), PQB_OK);
    assert_memory_equal(tag_of(0), tag_of(1), 4);
    assert_memory_not_equal(tag_of(1), tag_of(2), 4);
    assert_int_equal(post((mirror_state){.largest = 1024, .restarts = 3}), PQB_ERR_COAP_REFUSED);
}

typedef enum {
    FIRST_BLOCK,
    NO_OPTION,
    SHORT_BLOCK,
    EMPTY_BLOCK,
    EARLY_END,
    NOT_FOUND,
} fault_kind;

static fault_kind fault;

static void serve_wrongly(const pqb_coap_message *request) {
    pqb_coap_message asked = *request;
    asked.block2.offset *= fault != FIRST_BLOCK && fault != NO_OPTION;
    pqb_coap_message response = block_for(&asked, 1024);
    response.block2.size *= fault != NO_OPTION;
    response.payload.size -= fault == SHORT_BLOCK;
    response.payload.size *= fault != EMPTY_BLOCK;
    response.block2.more &= fault != EARLY_END;
    response.code = fault == NOT_FOUND ? 4 * 32 + 4 : response.code;
    wire_deliver(&response, 0);
}

TEST(only_the_block_that_was_asked_for_is_taken) {
    const pqb_err results[] = {
        [FIRST_BLOCK] = PQB_ERR_COAP_BLOCK, [NO_OPTION] = PQB_ERR_COAP_BLOCK,
        [SHORT_BLOCK] = PQB_ERR_COAP_REPLY, [EMPTY_BLOCK] = PQB_ERR_COAP_REPLY,
        [EARLY_END] = PQB_ERR_COAP_REPLY,   [NOT_FOUND] = PQB_ERR_COAP_REFUSED};
    for (fault = FIRST_BLOCK; fault <= NOT_FOUND; fault++) {
        connect_to(serve_wrongly);
        assert_int_equal(get(1024, 1976), results[fault]);
        assert_int_equal(wire.sent_count, 1);
    }
}

TEST(a_whole_resource_must_have_the_size_expected) {
    const uint32_t sizes[] = {1000, 1024, 2999, 3000};
    connect_to(serve_blocks);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_int_equal(fetch((pqb_coap_request){.reply_size = sizes[i]}),
                         sizes[i] == sizeof resource ? PQB_OK : PQB_ERR_COAP_REPLY);
    }
    assert_int_equal(get(2048, 953), PQB_ERR_COAP_REPLY);
    assert_int_equal(get(1, 1), PQB_ERR_APP_USAGE);
}

static const char *const *etags; /* one for each block; an empty one is left out */

/* The client writes no ETag, so this puts one in front of Block2. */
static void serve_with_etags(const pqb_coap_message *request) {
    const char *etag = etags[request->block2.offset / 1024];
    const pqb_coap_message response = block_for(request, 1024);
    const uint32_t added = *etag != '\0' ? 1 + (uint32_t)strlen(etag) : 0;
    uint8_t bytes[PQB_COAP_MAX_DATAGRAM];
    const uint32_t size = pqb_coap_write(&response, bytes, sizeof bytes - added);
    if (added != 0) {
        const uint32_t at = PQB_COAP_HEADER_SIZE + response.token.size;
        bytes[at + 1] -= 4;
        memmove(bytes + at + added, bytes + at, size - at);
        bytes[at] = (uint8_t)(4 << 4 | (added - 1));
        memcpy(bytes + at + 1, etag, added - 1);
    }
    wire_deliver_bytes((pqb_coap_bytes){bytes, size + added}, 0);
}

TEST(blocks_with_different_etags_are_not_joined) {
    static const struct {
        const char *etags[3];
        pqb_err result;
    } cases[] = {{{"8 bytes!", "8 bytes!", "8 bytes!"}, PQB_OK},
                 {{"", "a", ""}, PQB_OK},
                 {{"a", "nine long", "a"}, PQB_OK},
                 {{"a", "b", "b"}, PQB_ERR_COAP_BLOCK},
                 {{"ab", "ab", "a"}, PQB_ERR_COAP_BLOCK},
                 {{"a", "", "b"}, PQB_ERR_COAP_BLOCK}};
    connect_to(serve_with_etags);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        etags = cases[i].etags;
        assert_int_equal(get(0, sizeof resource), cases[i].result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_and_replies_cross_a_bad_link_in_blocks_of_every_size),
        cmocka_unit_test(a_server_may_choose_smaller_blocks),
        cmocka_unit_test(blocks_shrink_to_what_the_link_carries_in_either_direction),
        cmocka_unit_test(blocks_grow_again_once_large_ones_arrive),
        cmocka_unit_test(a_size_that_keeps_failing_is_tried_ever_more_rarely),
        cmocka_unit_test(
            silence_takes_no_more_than_the_patience_and_lowers_no_size_that_has_crossed),
        cmocka_unit_test(only_a_server_without_short_paths_is_sent_whole_ones),
        cmocka_unit_test(a_lost_upload_starts_again_under_a_new_tag_but_not_for_ever),
        cmocka_unit_test(only_the_block_that_was_asked_for_is_taken),
        cmocka_unit_test(a_whole_resource_must_have_the_size_expected),
        cmocka_unit_test(blocks_with_different_etags_are_not_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
