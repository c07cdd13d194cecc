#include <arpa/inet.h>

#include "host/server/service/address.h"
#include "host/server/service/rate_limit.h"
#include "tests/sim/expect.h"

static challenger hasher;
static rate_limit limit;

/* How many of very many get in. */
static unsigned admitted(const char *text, uint16_t port, double now) {
    struct sockaddr_in6 address = {.sin6_family = AF_INET6, .sin6_port = port};
    assert_int_equal(inet_pton(AF_INET6, text, &address.sin6_addr), 1);
    const peer from = address_peer((const struct sockaddr *)&address);
    unsigned count = 0;
    while (count < 100000 && rate_limit_admits(&limit, &hasher, &from, ADDRESS_PROVEN, now)) {
        count++;
    }
    return count;
}

static int set_up(void **state) {
    (void)state;
    limit = (rate_limit){.per_second = RATE_DEFAULT};
    challenger_free(&hasher);
    return !challenger_init(&hasher, (uint8_t[FLEET_SECRET_SIZE]){1});
}

static void a_gateway_may_send_ten_seconds_worth_at_once(void **state) {
    (void)state;
    assert_int_equal(admitted("::ffff:192.0.2.1", 1, 100), 5000);
    assert_int_equal(admitted("::ffff:192.0.2.1", 2, 101), 500);
    assert_int_equal(admitted("::ffff:192.0.2.2", 1, 101), 5000);
    assert_int_equal(admitted("::ffff:192.0.2.1", 1, 9999), 5000);
}

static void an_ipv6_network_is_one_address(void **state) {
    (void)state;
    assert_int_equal(admitted("2001:db8:0:1::1", 1, 100), 5000);
    assert_int_equal(admitted("2001:db8:0:1:ffff::2", 1, 100), 0);
    assert_int_equal(admitted("2001:db8:0:2::1", 1, 100), 5000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_gateway_may_send_ten_seconds_worth_at_once, set_up),
        cmocka_unit_test_setup(an_ipv6_network_is_one_address, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
