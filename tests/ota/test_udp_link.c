/* The link over sockets, against a socket of the test's own on loopback. */
#include <arpa/inet.h>
#include <string.h>
#include <unistd.h>

#include "pqboot/udp_link.h"
#include "tests/sim/expect.h"

enum {
    LONG_WAIT_MS = 30000
};

static pqb_udp_link udp;
static const pqb_link *link_up;
static int server;
static uint16_t server_port;
static int attempts;
static struct sockaddr_in device;
static uint8_t received[8];

static int bind_any_port(uint16_t *port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    const int bound = socket(AF_INET, SOCK_DGRAM, 0);
    assert_int_equal(bind(bound, (const struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(bound, (struct sockaddr *)&address, &size), 0);
    *port = ntohs(address.sin_port);
    return bound;
}

/* Leaves the device's address in `device`. */
static void greet(void) {
    socklen_t size = sizeof device;
    assert_true(link_up->send(link_up->context, (const uint8_t *)"hi", 2));
    assert_int_equal(
        recvfrom(server, received, sizeof received, 0, (struct sockaddr *)&device, &size), 2);
    assert_memory_equal(received, "hi", 2);
}

static void answer(int from, const char *text) {
    assert_int_equal(
        sendto(from, text, strlen(text), 0, (const struct sockaddr *)&device, sizeof device),
        strlen(text));
}

static uint32_t receive(uint32_t timeout_ms) {
    uint32_t size = UINT32_MAX;
    assert_true(link_up->receive(link_up->context, received, sizeof received, timeout_ms, &size));
    return size;
}

static int start(void **state) {
    (void)state;
    server = bind_any_port(&server_port);
    link_up = pqb_udp_link_open(&udp, "127.0.0.1", server_port, NULL);
    link_up->renew(link_up->context);
    greet();
    return 0;
}

static int finish(void **state) {
    (void)state;
    pqb_udp_link_close(&udp);
    close(server);
    return 0;
}

TEST(a_datagram_that_does_not_fit_is_dropped_whole) {
    answer(server, "123456789");
    answer(server, "12345678");
    assert_int_equal(receive(LONG_WAIT_MS), 0);
    assert_int_equal(receive(LONG_WAIT_MS), 8);
    assert_memory_equal(received, "12345678", 8);
}

TEST(only_the_server_is_heard) {
    uint16_t port = 0;
    const int stranger = bind_any_port(&port);
    answer(stranger, "stranger");
    answer(server, "server");
    assert_int_equal(receive(LONG_WAIT_MS), 6);
    close(stranger);
}

TEST(silence_lasts_the_timeout_by_its_own_clock) {
    const uint32_t began = link_up->milliseconds(link_up->context);
    assert_int_equal(receive(30), 0);
    assert_in_range(link_up->milliseconds(link_up->context) - began, 29, LONG_WAIT_MS);
}

TEST(each_transfer_has_another_port) {
    for (int i = 0; i < 20; i++) {
        const uint16_t before = device.sin_port;
        link_up->renew(link_up->context);
        greet();
        assert_int_not_equal(device.sin_port, before);
    }
}

TEST(a_server_that_is_restarting_does_not_take_the_link_down) {
    close(server);
    server = -1;
    assert_true(link_up->send(link_up->context, received, 1));
    assert_int_equal(receive(100), 0);
    assert_true(link_up->send(link_up->context, received, 1));
    assert_true(link_up->send(link_up->context, received, 1));
}

TEST(a_closed_link_stays_down) {
    uint32_t size = 1;
    pqb_udp_link_close(&udp);
    link_up->renew(link_up->context);
    assert_false(link_up->send(link_up->context, received, 1));
    assert_false(link_up->receive(link_up->context, received, 1, 0, &size));
    assert_int_equal(size, 0);
}

static bool go_online_at_second_attempt(void) {
    return ++attempts >= 2;
}

TEST(the_network_comes_up_at_the_first_transfer_and_once) {
    pqb_udp_link_close(&udp);
    link_up = pqb_udp_link_open(&udp, "127.0.0.1", server_port, go_online_at_second_attempt);
    assert_int_equal(attempts, 0);
    link_up->renew(link_up->context);
    assert_false(link_up->send(link_up->context, received, 1));
    link_up->renew(link_up->context);
    link_up->renew(link_up->context);
    greet();
    assert_int_equal(attempts, 2);
}

TEST(with_no_host_or_port_the_link_is_down) {
    const char *const hosts[] = {NULL, "", "127.0.0.1"};
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        link_up = pqb_udp_link_open(&udp, hosts[i], i < 2 ? PQB_UDP_DEFAULT_PORT : 0, NULL);
        link_up->renew(link_up->context);
        assert_false(link_up->send(link_up->context, received, 1));
    }
}

#define LINKED(test) cmocka_unit_test_setup_teardown(test, start, finish)

int main(void) {
    const struct CMUnitTest tests[] = {
        LINKED(a_datagram_that_does_not_fit_is_dropped_whole),
        LINKED(only_the_server_is_heard),
        LINKED(silence_lasts_the_timeout_by_its_own_clock),
        LINKED(each_transfer_has_another_port),
        LINKED(a_server_that_is_restarting_does_not_take_the_link_down),
        LINKED(a_closed_link_stays_down),
        LINKED(the_network_comes_up_at_the_first_transfer_and_once),
        cmocka_unit_test(with_no_host_or_port_the_link_is_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
