/* smp_client PORT STEP...: each step is `list`, `reset`, `console`, or a file to upload. It prints
 * a step's last response as JSON, or for `console` all that the device says until it is gone. */
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/base/file.h"
#include "tests/recovery/wire.h"

enum {
    PATIENCE_MS = 60000,
    PART_SIZE = 2000,
    MAX_FILE = 4 << 20,
};

static int port;
static buffer heard;

static bool listen_more(void) {
    uint8_t bytes[256];
    struct pollfd input = {.fd = port, .events = POLLIN};
    const ssize_t size = poll(&input, 1, PATIENCE_MS) > 0 ? read(port, bytes, sizeof bytes) : 0;
    buffer_append(&heard, bytes, size > 0 ? (size_t)size : 0);
    return size > 0;
}

static json_t *ask(wire_header header, cbor_item_t *body) {
    AUTO_BUFFER line = {0};
    wire_request(&line, header, body);
    json_t *response = NULL;
    if (write(port, line.data, line.size) == (ssize_t)line.size) {
        while ((response = wire_take_response(&heard, &header)) == NULL && listen_more()) {
        }
    }
    return response;
}

static json_t *upload(const char *path) {
    AUTO_BUFFER file = {0};
    json_t *response = NULL;
    if (!file_read(path, MAX_FILE, &file)) {
        return NULL;
    }
    for (size_t offset = 0; offset < file.size;) {
        json_decref(response);
        response = ask(WIRE_UPLOAD, wire_part((span){file.data, file.size}, offset, PART_SIZE));
        const size_t next = (size_t)json_integer_value(json_object_get(response, "off"));
        offset = next > offset ? next : file.size;
    }
    return response;
}

static json_t *run_step(const char *step) {
    if (strcmp(step, "console") == 0) {
        while (listen_more()) {
        }
        return json_stringn((const char *)heard.data, heard.size);
    }
    if (strcmp(step, "list") == 0) {
        return ask(WIRE_LIST, NULL);
    }
    return strcmp(step, "reset") == 0 ? ask(WIRE_RESET, NULL) : upload(step);
}

int main(int count, char **arguments) {
    port = count > 1 ? open(arguments[1], O_RDWR | O_NOCTTY) : -1;
    if (port < 0) {
        perror("smp_client");
        return EXIT_FAILURE;
    }
    for (int i = 2; i < count; i++) {
        json_t *result = run_step(arguments[i]);
        if (result == NULL) {
            fprintf(stderr, "smp_client: %s: no answer\n", arguments[i]);
            return EXIT_FAILURE;
        }
        json_dumpf(result, stdout, JSON_ENCODE_ANY);
        putchar('\n');
        json_decref(result);
    }
    return EXIT_SUCCESS;
}
