/* A request must arrive in time, on a listener with threads and on one without. */
#include <poll.h>
#include <unistd.h>

#include "host/base/process.h"
#include "host/server/http/listener.h"
#include "tests/sim/expect.h"

#define GET "GET / HTTP/1.1\r\nHost: test\r\n\r\n"
#define POST "POST / HTTP/1.1\r\nHost: test\r\nContent-Length: 10000\r\n\r\n"

enum {
    SECONDS = 2,           /* that a request has here */
    PAST_IT = SECONDS + 2, /* by when the watch has looked */
    BODY_SIZE = 10000,     /* as POST says */
    PATIENCE = HTTP_IDLE_SECONDS - 2,
};

static void admit(void *context, http_request *request) {
    (void)context;
    request->body_limit = BODY_SIZE;
}

static void answer(void *context, http_request *request) {
    (void)context;
    if (strcmp(request->path, "/slow") == 0) {
        sleep(PAST_IT);
    }
    http_reply(request, MHD_HTTP_NO_CONTENT, http_response((span){0}));
}

static void start(http_listener *listener, bool has_threads) {
    const http_service service = {
        .admit = admit, .answer = answer, .max_connections = 8, .has_threads = has_threads};
    socket_address address;
    listener->request_seconds = SECONDS;
    assert_true(address_resolve("127.0.0.1:0", &address) &&
                http_listener_bind(listener, "127.0.0.1:0", address) &&
                http_listener_start(listener, service));
}

static int begin_sending(const http_listener *listener, const char *text) {
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons(listener->port),
                                        .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int client = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(client, (const struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(send(client, text, strlen(text), 0), strlen(text));
    return client;
}

static void pause_briefly(http_listener *listener) {
    usleep(100000);
    if (!listener->service.has_threads) {
        http_listener_run(listener);
    }
}

static void assert_answered(int client) {
    char head[256] = {0};
    assert_int_equal(poll(&(struct pollfd){client, POLLIN, 0}, 1, PATIENCE * 1000), 1);
    assert_true(recv(client, head, sizeof head - 1, 0) > 0);
    assert_non_null(strstr(head, " 204 "));
    close(client);
}

/* They trickle a head, the head of a second request, and a body. */
static void assert_tricklers_are_ended(bool has_threads) {
    http_listener listener = {0};
    start(&listener, has_threads);
    const double began = process_clock();
    const int clients[] = {begin_sending(&listener, "GET /"), begin_sending(&listener, GET "GET /"),
                           begin_sending(&listener, POST)};
    const size_t count = sizeof clients / sizeof clients[0];
    for (size_t ended = 0; ended < count || listener.connections != 0;) {
        assert_true(process_clock() - began < PATIENCE);
        pause_briefly(&listener);
        ended = 0;
        for (size_t i = 0; i < count; i++) {
            ended += send(clients[i], "a", 1, MSG_NOSIGNAL) < 0;
        }
        assert_true(ended == 0 || process_clock() - began >= SECONDS);
    }
    for (size_t i = 0; i < count; i++) {
        close(clients[i]);
    }
    http_listener_close(&listener);
}

static void a_trickled_request_is_ended_and_frees_its_connection(void **state) {
    (void)state;
    assert_tricklers_are_ended(true);
    assert_tricklers_are_ended(false);
}

static void a_long_body_and_a_slow_answer_get_their_time(void **state) {
    (void)state;
    static const char half[BODY_SIZE / 2];
    http_listener listener = {0};
    start(&listener, true);
    const int waiting = begin_sending(&listener, "GET /slow HTTP/1.1\r\nHost: test\r\n\r\n");
    const int sending = begin_sending(&listener, POST);
    assert_int_equal(send(sending, half, sizeof half, MSG_NOSIGNAL), sizeof half);
    assert_answered(waiting);
    assert_int_equal(send(sending, half, sizeof half, MSG_NOSIGNAL), sizeof half);
    assert_answered(sending);
    http_listener_close(&listener);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trickled_request_is_ended_and_frees_its_connection),
        cmocka_unit_test(a_long_body_and_a_slow_answer_get_their_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
