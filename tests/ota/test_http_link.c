/* The client over an HTTP function whose answers are wrong. */
#include <string.h>

#include "client/http.h"
#include "pqboot/http_link.h"
#include "tests/sim/expect.h"

typedef struct {
    uint32_t status; /* 0 for no answer */
    uint32_t size;
} script;

static char range[64];

static bool make_request(void *context, pqb_http_request *request) {
    const script *answer = context;
    *stpncpy(range, request->range != NULL ? request->range : "", sizeof range - 1) = '\0';
    request->status = answer->status;
    request->reply_size = answer->size;
    return answer->status != 0;
}

static pqb_err fetch(uint32_t offset, bool partial, script answer) {
    uint8_t reply[100];
    pqb_http_link http;
    const pqb_coap_request get = {
        .path = "x", .offset = offset, .reply = reply, .reply_size = 100, .partial = partial};
    return pqb_http_fetch(pqb_http_link_open(&http, make_request, NULL, NULL, &answer), &get);
}

TEST(only_the_bytes_that_were_asked_for_count) {
    assert_int_equal(fetch(0, false, (script){200, 100}), PQB_OK);
    assert_string_equal(range, "");
    assert_int_equal(fetch(4000000000, true, (script){206, 100}), PQB_OK);
    assert_string_equal(range, "bytes=4000000000-4000000099");
    assert_int_equal(fetch(1024, true, (script){200, 100}), PQB_ERR_COAP_BLOCK);
    assert_int_equal(fetch(0, true, (script){206, 99}), PQB_ERR_COAP_REPLY);
    assert_int_equal(fetch(0, false, (script){200, 101}), PQB_ERR_COAP_REPLY);
    assert_int_equal(fetch(0, false, (script){302, 100}), PQB_ERR_COAP_REFUSED);
    assert_int_equal(fetch(0, false, (script){0, 100}), PQB_ERR_LINK_DOWN);
}

static pqb_coap_message exchange(script answer) {
    static pqb_coap coap;
    pqb_http_link http;
    pqb_coap_message response;
    coap.link = pqb_http_link_open(&http, make_request, NULL, NULL, &answer);
    assert_int_equal(pqb_http_exchange(&coap, &(pqb_coap_message){.path = "short"}, &response),
                     PQB_OK);
    return response;
}

TEST(a_busy_server_is_not_taken_for_one_that_knows_no_short_check_ins) {
    assert_true(exchange((script){429, 0}).code >= PQB_COAP_TOO_MANY);
    assert_true(exchange((script){404, 0}).code < PQB_COAP_TOO_MANY);
    assert_int_equal(exchange((script){200, UINT32_MAX}).payload.size, PQB_COAP_MAX_DATAGRAM);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_bytes_that_were_asked_for_count),
        cmocka_unit_test(a_busy_server_is_not_taken_for_one_that_knows_no_short_check_ins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
