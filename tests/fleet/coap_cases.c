/* CoAP against a running server: coap_cases PORT BLOB-DIGEST BLOB-FILE. Device 1 is enrolled. */
#include <poll.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "host/base/file.h"
#include "tests/fleet/client.h"
#include "tests/fleet/mock_device.h"

enum {
    LAST = PQB_CHECKIN_SIZE / 1024 /* the last block's number, at the largest size */
};

static uint16_t port;
static char *blob_path;
static buffer blob;
static hpke_suite *suite;
static client link_to_server;
static client *const self = &link_to_server;

static int connect_afresh(void **state) {
    (void)state;
    return client_open(self, port) ? 0 : -1;
}

static void make_checkin(encrypted_checkin *encrypted) {
    AUTO_MOCK_DEVICE device = {0};
    AUTO_XWING_KEY key = mock_server_key("keys");
    assert_true(mock_device_init(&device, 1) && client_get_nonce(self));
    assert_true(mock_device_encrypt(&device, suite, key, self->last.payload, encrypted));
}

static void expect_accepted(const encrypted_checkin *encrypted, const uint8_t *response) {
    pqb_response opened;
    assert_true(mock_device_decrypt(suite, encrypted, response, &opened));
    assert_true(opened.accepted);
}

static void send_blocks(const encrypted_checkin *encrypted, const char *numbers, int last_code,
                        const char *tag) {
    for (; *numbers != '\0'; numbers++) {
        const uint32_t number = (uint32_t)(*numbers - '0');
        assert_int_equal(client_send_block(self, encrypted->request, number, 6, tag),
                         number == LAST ? last_code : 231);
    }
}

static void blocks_of_every_size_come_in_any_order(void **state) {
    (void)state;
    assert_true(client_get_nonce(self));
    for (uint32_t szx = 0; szx <= 6; szx++) {
        const size_t size = (size_t)16 << szx;
        const size_t last = (blob.size - 1) / size;
        const size_t numbers[] = {last, 0, last / 2, 1024 / size, last - 1, 1};
        for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
            const size_t number = numbers[i];
            const question get = {.path = blob_path, .block2 = BLOCK(number, 0, szx)};
            assert_int_equal(client_ask(self, &get), 205);
            assert_int_equal(self->last.block2, BLOCK(number, number != last, szx));
            assert_int_equal(self->last.size, number != last ? size : blob.size - last * size);
            assert_memory_equal(self->last.payload, blob.data + number * size, self->last.size);
        }
        const question past = {.path = blob_path, .block2 = BLOCK(last + 1, 0, szx)};
        assert_int_equal(client_ask(self, &past), 402);
    }
    assert_int_equal(client_ask(self, &(question){.path = blob_path, .block2 = BLOCK(0, 0, 7)}),
                     400);
    assert_int_equal(client_ask(self, &(question){.path = "blob/00"}), 404);
}

static void a_check_in_arrives_in_blocks_of_every_size(void **state) {
    (void)state;
    for (uint32_t szx = 0; szx <= 6; szx++) {
        encrypted_checkin encrypted;
        make_checkin(&encrypted);
        assert_true(client_post(self, encrypted.request, szx));
        expect_accepted(&encrypted, self->last.payload);
    }
}

static void duplicates_and_reordering_give_one_response(void **state) {
    (void)state;
    encrypted_checkin encrypted;
    make_checkin(&encrypted);
    send_blocks(&encrypted, "24003", 408, NULL);
    send_blocks(&encrypted, "114", 204, NULL);
    const reply first = self->last;
    expect_accepted(&encrypted, first.payload);
    send_blocks(&encrypted, "04", 204, NULL);
    assert_memory_equal(self->last.payload, first.payload, PQB_RESPONSE_SIZE);

    for (uint32_t number = 1; number <= 2; number++) {
        const question rest = {.path = "checkin", .post = true, .block2 = BLOCK(number, 0, 2)};
        assert_int_equal(client_ask(self, &rest), 204);
        assert_int_equal(self->last.size, number == 1 ? 64 : PQB_RESPONSE_SIZE - 128);
        assert_memory_equal(self->last.payload, first.payload + 64 * number, self->last.size);
    }
}

static void a_restarted_upload_keeps_nothing_of_the_last(void **state) {
    (void)state;
    encrypted_checkin abandoned;
    encrypted_checkin encrypted;
    make_checkin(&abandoned);
    make_checkin(&encrypted);
    send_blocks(&abandoned, "0123", 0, NULL);
    send_blocks(&encrypted, "04", 408, NULL);
    send_blocks(&encrypted, "1234", 204, NULL);
    expect_accepted(&encrypted, self->last.payload);
}

static void request_tags_keep_uploads_apart(void **state) {
    (void)state;
    /* A proxy may add a tag after the device's. */
    const char *const tags[][2] = {
        {"one", "two"}, {"tag/1", "tag/2"}, {"ab/c", "a/bc"}, {"", NULL}};
    for (size_t i = 0; i < sizeof tags / sizeof tags[0]; i++) {
        encrypted_checkin one;
        encrypted_checkin two;
        make_checkin(&two); /* which is finished first */
        make_checkin(&one);
        send_blocks(&one, "012", 0, tags[i][0]);
        send_blocks(&two, "01234", 204, tags[i][1]);
        expect_accepted(&two, self->last.payload);
        send_blocks(&one, "34", 204, tags[i][0]);
        expect_accepted(&one, self->last.payload);
    }
    static const uint8_t request[PQB_CHECKIN_SIZE];
    assert_int_equal(client_send_block(self, request, 0, 6, "8 bytes!/8 bytes!/8 bytes!/8 bytes!"),
                     231);
    assert_int_equal(client_send_block(self, request, 0, 6, "8 bytes!/8 bytes!/8 bytes!/8 bytes!/"),
                     400);
}

static void blocks_of_different_formats_are_not_joined(void **state) {
    (void)state;
    encrypted_checkin encrypted;
    make_checkin(&encrypted);
    self->format = "\x3C";
    send_blocks(&encrypted, "01", 0, NULL);
    self->format = "\x2A";
    send_blocks(&encrypted, "234", 408, NULL);
    self->format = NULL;
    send_blocks(&encrypted, "014", 204, NULL);
    expect_accepted(&encrypted, self->last.payload);
}

static void a_last_block_may_be_longer_than_its_option_says(void **state) {
    (void)state;
    encrypted_checkin encrypted;
    make_checkin(&encrypted);
    send_blocks(&encrypted, "0123", 0, NULL);
    const question last = {.path = "checkin",
                           .post = true,
                           .block1 = BLOCK(LAST * 1024 / 16, 0, 0),
                           .payload = {encrypted.request + LAST * 1024, PQB_CHECKIN_SIZE % 1024}};
    assert_int_equal(client_ask(self, &last), 204);
    expect_accepted(&encrypted, self->last.payload);
}

static void bodies_of_another_size_are_refused(void **state) {
    (void)state;
    static const uint8_t zeros[1024];
    const struct {
        size_t size;
        uint32_t block1;
        int code;
    } cases[] = {{0, 0, 400},
                 {1024, 0, 400},
                 {1000, BLOCK(0, 1, 6), 400},
                 {240, BLOCK(LAST, 0, 6), 400},
                 {242, BLOCK(LAST, 0, 6), 413},
                 {1024, BLOCK(LAST, 1, 6), 413},
                 {1024, BLOCK(0xFFFFF, 1, 6), 413},
                 {17, BLOCK(269, 1, 0), 400},
                 {1024, BLOCK(0, 1, 7), 400}};
    assert_true(client_get_nonce(self));
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const question post = {.path = "checkin",
                               .post = true,
                               .block1 = cases[i].block1,
                               .payload = {zeros, cases[i].size}};
        assert_int_equal(client_ask(self, &post), cases[i].code);
    }
}

static void an_echo_serves_only_its_own_address(void **state) {
    (void)state;
    static const uint8_t request[PQB_CHECKIN_SIZE];
    const question get = {.path = blob_path};
    assert_int_equal(client_send_block(self, request, 0, 6, NULL), 401);
    assert_int_equal(client_ask(self, &get), 205);

    AUTO_CLIENT other = {0};
    assert_true(client_open(&other, port));
    memcpy(other.echo, self->echo, ECHO_SIZE);
    other.has_echo = true;
    assert_int_equal(client_ask(&other, &get), 401);
    assert_int_equal(other.last.size, 0);
    self->has_echo = false;
    assert_int_equal(client_ask(self, &get), 401);
}

static uint8_t answer[2048];

static void send_datagram(int from, const void *datagram, size_t size) {
    const struct sockaddr_in server = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    assert_int_equal(
        sendto(from, datagram, size, 0, (const struct sockaddr *)&server, sizeof server), size);
}

/* Fills `answer`. Its size, or 0 if there is none. */
static size_t receive_answer(int at, int milliseconds) {
    struct pollfd waiting = {.fd = at, .events = POLLIN};
    return poll(&waiting, 1, milliseconds) == 1 ? (size_t)recv(at, answer, sizeof answer, 0) : 0;
}

/* The answer to one datagram from a new address. */
static size_t answer_size(const void *datagram, size_t size, int milliseconds) {
    const int stranger = socket(AF_INET, SOCK_DGRAM, 0);
    send_datagram(stranger, datagram, size);
    const size_t got = receive_answer(stranger, milliseconds);
    close(stranger);
    return got;
}

static char *get_blob_request(void) {
    return text_format("\x40\x01id\xB4"
                       "blob\x0D\x33%s",
                       blob_path + strlen("blob/"));
}

/* Appends the latest Echo value to a request whose last option is the path. */
static size_t add_echo(uint8_t *datagram, const char *request) {
    uint8_t *end = mempcpy(datagram, request, strlen(request));
    *end++ = 0xDD;
    *end++ = COAP_OPTION_ECHO - COAP_OPTION_URI_PATH - 13;
    *end++ = ECHO_SIZE - 13;
    return (size_t)((uint8_t *)mempcpy(end, self->echo, ECHO_SIZE) - datagram);
}

/* A first block waits for the database. An empty acknowledgement would cost a device two more
 * datagrams, and it would no longer repeat a request whose answer was lost. */
static void an_answer_that_waited_is_one_message_of_the_usual_type(void **state) {
    (void)state;
    const int device = socket(AF_INET, SOCK_DGRAM, 0);
    AUTO_TEXT request = get_blob_request();
    send_datagram(device, request, strlen(request));
    const size_t size = receive_answer(device, 60000);
    assert_true(size > ECHO_SIZE);
    memcpy(self->echo, answer + size - ECHO_SIZE, ECHO_SIZE);
    for (int confirmable = 0; confirmable <= 1; confirmable++) {
        uint8_t datagram[128];
        request[0] = confirmable ? '\x40' : '\x50';
        send_datagram(device, datagram, add_echo(datagram, request));
        assert_true(receive_answer(device, 60000) > PQB_CHUNK_SIZE);
        assert_memory_equal(answer, confirmable ? "\x60\x45id" : "\x50\x45id", 4);
    }
    assert_int_equal(receive_answer(device, 200), 0);
    close(device);
}

#define GET_NONCE "\x40\x01id\xB5nonce"
/* An acknowledgement with this code, and Max-Age 0. */
#define UNCACHED(code) "\x60" code "id\xD0\x01"

static void each_critical_option_is_heeded_or_refused_and_no_error_is_cached(void **state) {
    (void)state;
    static const struct {
        const char *request;
        const char *answer; /* its first bytes */
    } cases[] = {
        {GET_NONCE "\xC1\x01", UNCACHED("\x45") "\x91\x01"}, /* a block of 32 bytes */
        {GET_NONCE "\xC0", UNCACHED("\x82")},                /* of 16 */
        {GET_NONCE "\xC1\x11", UNCACHED("\x82")},            /* the second */
        {GET_NONCE "\xC1\x07", UNCACHED("\x80")},            /* the reserved size */
        {GET_NONCE "\xC1\x06\x01\x06", "\x60\x82id"},   /* Block2 twice, which libcoap may refuse */
        {GET_NONCE "\xD1\x03\x0E", UNCACHED("\x82")},   /* Block1 */
        {GET_NONCE "\x61\x2A", "\x60\x45id\xC1\x2A"},   /* Accept: bytes */
        {GET_NONCE "\x61\x32", UNCACHED("\x86")},       /* Accept: JSON */
        {"\x40\x01id\x11x\xA5nonce", UNCACHED("\x82")}, /* If-Match */
        {"\x40\x01id\x50\x61x", UNCACHED("\x82")},      /* If-None-Match */
        {"\x40\x01id\x31h\x41\x01\x45nonce", UNCACHED("\x45")}, /* Uri-Host and Uri-Port */
        {"\x40\x01id\xB1x", UNCACHED("\x84")},
        {"\x40\x02id\xB7"
         "checkin",
         UNCACHED("\x81")},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const size_t known = strlen(cases[i].answer);
        assert_true(answer_size(cases[i].request, strlen(cases[i].request), 60000) >= known);
        assert_memory_equal(answer, cases[i].answer, known);
    }
    /* From 4.3.2, libcoap heeds If-None-Match on a resource that it knows. */
    static const char unless_it_exists[] = "\x40\x01id\x50\x65nonce";
    assert_true(answer_size(unless_it_exists, sizeof unless_it_exists - 1, 60000) >= 4);
    assert_true(answer[1] == COAP_RESPONSE_CODE(402) || answer[1] == COAP_RESPONSE_CODE(412));
    static const char unconfirmable[] = "\x50\x01id\x11x\xA5nonce";
    assert_int_equal(answer_size(unconfirmable, sizeof unconfirmable - 1, 200), 0);
}

static void another_method_is_not_allowed_on_any_path(void **state) {
    (void)state;
    AUTO_TEXT on_blob = get_blob_request();
    const char on_nonce[] = GET_NONCE;
    const char on_checkin[] = "\x40?id\xB7"
                              "checkin";
    const char on_nothing[] = "\x40?id\xB1x";
    const struct {
        const char *request;
        int method;
        const char *answer; /* to every other method */
    } paths[] = {{on_blob, 1, UNCACHED("\x85")},
                 {on_nonce, 1, UNCACHED("\x85")},
                 {on_checkin, 2, UNCACHED("\x85")},
                 {on_nothing, 0, UNCACHED("\x84")}};
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++) {
        for (int method = 1; method <= 7; method++) {
            /* With a Content-Format, since libcoap may refuse a FETCH that has none. */
            AUTO_TEXT request = text_format("%s\x11\x2A", paths[i].request);
            request[1] = (char)method;
            if (method != paths[i].method) {
                assert_int_equal(answer_size(request, strlen(request), 60000), 6);
                assert_memory_equal(answer, paths[i].answer, 6);
            }
        }
    }
}

/* Every version, type and code. A nonce is asked for after each, and marks the end of its answers.
 */
static void only_a_request_is_answered_and_never_confirmably(void **state) {
    (void)state;
    const int stranger = socket(AF_INET, SOCK_DGRAM, 0);
    for (unsigned i = 0; i < 16 * 256; i++) {
        const uint8_t message[] = {(uint8_t)(i / 256 << 4), (uint8_t)i, 'i', 'd'};
        const bool is_request = (message[0] == 0x40 || message[0] == 0x50) && message[1] < 32;
        send_datagram(stranger, message, sizeof message);
        send_datagram(stranger, GET_NONCE, strlen(GET_NONCE));
        unsigned answers = 0;
        while (receive_answer(stranger, 60000) < PQB_CHECKIN_NONCE_SIZE) {
            assert_in_range(++answers, 0, is_request);
            assert_in_range(answer[0], 0x50, 0x7F);
        }
    }
    close(stranger);
}

/* RFC 9175, section 2.4: three times the request, here counted with IPv4's and UDP's headers. */
static void a_stranger_gets_little_more_than_it_sent(void **state) {
    (void)state;
    AUTO_TEXT get_blob = get_blob_request();
    const char *const requests[] = {
        get_blob,
        "\x40\x01id",
        "\x40\x05id",
        GET_NONCE,
        "\x40\x02id\xB7"
        "checkin\xC1\x10",
        "\x40\x01id\xBB.well-known\x04"
        "core",
        "\x40\x01id\xD1\x03\x01", /* Hop-Limit 1 */
        "\x40\x01id\x90",         /* an unknown critical option */
    };
    for (size_t i = 0; i < sizeof requests / sizeof requests[0]; i++) {
        const size_t sent = strlen(requests[i]);
        assert_in_range(answer_size(requests[i], sent, 60000) + 28, 4 + 28, 3 * (sent + 28));
    }
    /* libcoap would log this one. */
    assert_in_range(answer_size("\x4F\x01id\xFF", 5, 10), 0, 5);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(blocks_of_every_size_come_in_any_order, connect_afresh),
        cmocka_unit_test_setup(a_check_in_arrives_in_blocks_of_every_size, connect_afresh),
        cmocka_unit_test_setup(duplicates_and_reordering_give_one_response, connect_afresh),
        cmocka_unit_test_setup(a_restarted_upload_keeps_nothing_of_the_last, connect_afresh),
        cmocka_unit_test_setup(request_tags_keep_uploads_apart, connect_afresh),
        cmocka_unit_test_setup(blocks_of_different_formats_are_not_joined, connect_afresh),
        cmocka_unit_test_setup(a_last_block_may_be_longer_than_its_option_says, connect_afresh),
        cmocka_unit_test_setup(bodies_of_another_size_are_refused, connect_afresh),
        cmocka_unit_test_setup(an_echo_serves_only_its_own_address, connect_afresh),
        cmocka_unit_test(an_answer_that_waited_is_one_message_of_the_usual_type),
        cmocka_unit_test(each_critical_option_is_heeded_or_refused_and_no_error_is_cached),
        cmocka_unit_test(another_method_is_not_allowed_on_any_path),
        cmocka_unit_test(only_a_request_is_answered_and_never_confirmably),
        cmocka_unit_test(a_stranger_gets_little_more_than_it_sent),
    };
    if (argc != 4 || !file_read(argv[3], CONTAINER_MAX_FILE, &blob)) {
        return 2;
    }
    port = (uint16_t)strtoul(argv[1], NULL, 10);
    blob_path = text_format("blob/%s", argv[2]);
    suite = hpke_suite_new();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
