/* A UDP proxy on loopback that records what it carries, and mistreats it as asked.
 *
 *     proxy PORT_FILE [FAULT]...
 *
 * PORT_FILE holds the server's port. The proxy prints its own, and then a JSON object for each
 * datagram that reaches it, as libcoap parses it. Each client port has its own towards the server.
 *
 *     lossy=SEED     lose 30 % each way, repeat 10 % and delay 10 %
 *     hold-PATH=N    drop requests for block N of checkin or blob, until SIGUSR1 names a new server
 *     most=N         drop datagrams of more than N bytes
 *     corrupt=N      damage block N of a blob
 *     replay=HEX     answer check-ins with these bytes
 *     refuse         keep the port, but have the system say that nothing listens */
#include <arpa/inet.h>
#include <coap3/coap.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "host/base/process.h"
#include "host/cli/output.h"
#include "host/image/container.h"
#include "host/provision/json_file.h"
#include "lib/format/protocol.h"
#include "tests/sim/nor.h"

enum {
    MAX_FLOWS = 256,
    MAX_DELAYED = 64,
};

typedef struct {
    int file;
    struct sockaddr_in to;
    double due;
    size_t size;
    uint8_t bytes[1280];
} datagram;

typedef struct {
    struct sockaddr_in client;
    char path[8]; /* the start of its latest request's */
} flow;

static struct pollfd files[1 + MAX_FLOWS]; /* the clients' side, and then one for each flow */
static flow flows[1 + MAX_FLOWS];
static size_t file_count = 1;
static datagram delayed[MAX_DELAYED];
static char **arguments;
static uint64_t random_state;
static volatile sig_atomic_t released;

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "proxy: cannot %s\n", what);
        exit(2);
    }
}

/* What follows the name in an argument, or NULL. */
static const char *fault(const char *name) {
    for (char **next = arguments + 2; *next != NULL; next++) {
        if (strncmp(*next, name, strlen(name)) == 0) {
            return *next + strlen(name);
        }
    }
    return NULL;
}

static bool fault_is(const char *name, long number) {
    const char *value = fault(name);
    return value != NULL && strtol(value, NULL, 10) == number;
}

static struct sockaddr_in loopback(unsigned long port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

static struct sockaddr_in server_address(void) {
    char port[8] = "";
    FILE *file = fopen(arguments[1], "r");
    require(file != NULL && fgets(port, sizeof port, file) != NULL, "read the server's port");
    fclose(file);
    return loopback(strtoul(port, NULL, 10));
}

static struct pollfd open_socket(void) {
    const struct sockaddr_in any_port = loopback(0);
    const int file = socket(AF_INET, SOCK_DGRAM, 0);
    require(file >= 0 && bind(file, (const struct sockaddr *)&any_port, sizeof any_port) == 0,
            "open a socket");
    return (struct pollfd){.fd = file, .events = POLLIN};
}

static size_t flow_of(const struct sockaddr_in *client) {
    size_t index = 1;
    while (index < file_count && flows[index].client.sin_port != client->sin_port) {
        index++;
    }
    if (index == file_count) {
        require(index <= MAX_FLOWS, "follow so many ports");
        files[file_count++] = open_socket();
        flows[index].client = *client;
    }
    return index;
}

static json_t *option_json(const coap_pdu_t *pdu, coap_option_num_t number) {
    coap_opt_iterator_t iterator;
    const coap_opt_t *option = coap_check_option(pdu, number, &iterator);
    return option != NULL ? json_hex(coap_opt_value(option), coap_opt_length(option)) : json_null();
}

/* Prints the datagram, and returns its block's number, or -1. */
static long record(const datagram *message, flow *via, bool from_client) {
    coap_pdu_t *pdu = coap_pdu_init(0, 0, 0, sizeof message->bytes);
    require(coap_pdu_parse(COAP_PROTO_UDP, message->bytes, message->size, pdu), "parse a datagram");
    if (from_client) {
        coap_string_t *path = coap_get_uri_path(pdu);
        snprintf(via->path, sizeof via->path, "%.*s", (int)path->length, (const char *)path->s);
        via->path[strcspn(via->path, "/")] = '\0';
        if (strcmp(via->path, "b") == 0) {
            snprintf(via->path, sizeof via->path, "blob");
        }
        coap_delete_string(path);
    }
    coap_block_t block;
    const bool in_blocks = coap_get_block(pdu, COAP_OPTION_BLOCK1, &block) ||
                           coap_get_block(pdu, COAP_OPTION_BLOCK2, &block);
    const long number = in_blocks ? (long)block.num : -1;
    const coap_bin_const_t token = coap_pdu_get_token(pdu);
    span payload = {0};
    (void)coap_get_data(pdu, &payload.size, &payload.data);
    output_json(json_pack(
        "{sb si ss si si si sI so so so so so}", "request", from_client, "port",
        ntohs(via->client.sin_port), "path", via->path, "size", (int)message->size, "code",
        coap_pdu_get_code(pdu), "id", coap_pdu_get_mid(pdu), "block", (json_int_t)number, "token",
        json_hex(token.s, token.length), "echo", option_json(pdu, COAP_OPTION_ECHO), "tag",
        option_json(pdu, COAP_OPTION_RTAG), "payload", json_hex(payload.data, payload.size),
        "bytes", json_hex(message->bytes, message->size)));
    fflush(stdout);
    coap_delete_pdu(pdu);
    return number;
}

static bool happens(uint32_t percent) {
    return fault("lossy=") != NULL && nor_random(&random_state) % 100 < percent;
}

static void transmit(const datagram *message) {
    require(sendto(message->file, message->bytes, message->size, 0,
                   (const struct sockaddr *)&message->to, sizeof message->to) >= 0,
            "send");
}

/* A delay outlasts the client's timeout, so later datagrams overtake. */
static void forward(const datagram *message) {
    static size_t next;
    if (fault("most=") != NULL && message->size > strtoul(fault("most="), NULL, 10)) {
        return;
    }
    for (int copies = !happens(30) + happens(10); copies > 0; copies--) {
        if (happens(10)) {
            datagram *slot = &delayed[next++ % MAX_DELAYED];
            *slot = *message;
            slot->due = process_clock() + 0.08;
        } else {
            transmit(message);
        }
    }
}

static void tamper(datagram *response, const char *path, long block) {
    uint8_t *end = response->bytes + response->size;
    if (strcmp(path, "blob") == 0 && fault_is("corrupt=", block)) {
        end[-1] ^= 1;
    }
    if (strcmp(path, "checkin") == 0 && fault("replay=") != NULL &&
        response->size > PQB_RESPONSE_SIZE) {
        require(hex_parse(fault("replay="), end - PQB_RESPONSE_SIZE, PQB_RESPONSE_SIZE), "replay");
    }
}

static void carry(size_t index) {
    datagram message;
    struct sockaddr_in from = {0};
    socklen_t from_size = sizeof from;
    const ssize_t size = recvfrom(files[index].fd, message.bytes, sizeof message.bytes, 0,
                                  (struct sockaddr *)&from, &from_size);
    require(size > 0, "receive");
    message.size = (size_t)size;
    const bool from_client = index == 0;
    index = from_client ? flow_of(&from) : index;
    const long block = record(&message, &flows[index], from_client);
    message.file = files[from_client ? index : 0].fd;
    message.to = from_client ? server_address() : flows[index].client;
    AUTO_TEXT hold = text_format("hold-%s=", flows[index].path);
    if (!from_client) {
        tamper(&message, flows[index].path, block);
    }
    if (!from_client || released || !fault_is(hold, block)) {
        forward(&message);
    }
}

static void release(int number) {
    (void)number;
    released = 1;
}

static void listen_to_clients(void) {
    struct sockaddr_in own = {0};
    socklen_t size = sizeof own;
    files[0] = open_socket();
    /* A socket that is connected to itself takes nobody else's datagrams. */
    require(
        getsockname(files[0].fd, (struct sockaddr *)&own, &size) == 0 &&
            (fault("refuse") == NULL || connect(files[0].fd, (struct sockaddr *)&own, size) == 0),
        "listen");
    output_use_json();
    output_json(json_pack("{si}", "listening", ntohs(own.sin_port)));
    fflush(stdout);
}

int main(int count, char **values) {
    require(count >= 2, "run without a port file");
    arguments = values;
    random_state = fault("lossy=") != NULL ? strtoull(fault("lossy="), NULL, 10) : 0;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGUSR1, release);
    listen_to_clients();
    for (;;) {
        const size_t polled = poll(files, file_count, 10) > 0 ? file_count : 0;
        for (size_t i = 0; i < polled; i++) {
            if (files[i].revents != 0) {
                carry(i);
            }
        }
        for (datagram *next = delayed; next < delayed + MAX_DELAYED; next++) {
            if (next->size != 0 && next->due <= process_clock()) {
                transmit(next);
                next->size = 0;
            }
        }
    }
}
