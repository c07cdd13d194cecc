/* Takes posts on a free port of loopback. It prints its URL, and then each post as a line of JSON.
 * It answers with the status in the file `status` or, for 0, never. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/base/file.h"
#include "host/server/http/listener.h"

static void admit(void *context, http_request *request) {
    (void)context;
    request->body_limit = 1 << 16;
}

static void answer(void *context, http_request *request) {
    (void)context;
    AUTO_BUFFER text = {0};
    const unsigned long status =
        file_read("status", 16, &text) ? strtoul((const char *)text.data, NULL, 10) : 0;
    json_t *post = json_pack("{ss? ss?}", "signature", http_header(request, "Pqboot-Signature"),
                             "body", request->body.data);
    AUTO_TEXT line = json_dumps(post, JSON_COMPACT);
    json_decref(post);
    dprintf(STDOUT_FILENO, "%s\n", line);
    if (status == 0) {
        pause();
    }
    http_reply(request, (unsigned)status, http_response((span){0}));
}

int main(void) {
    static const char text[] = "127.0.0.1:0";
    static http_listener listener;
    socket_address address;
    const http_service service = {
        .admit = admit, .answer = answer, .max_connections = 16, .has_threads = true};
    if (!address_resolve(text, &address) || !http_listener_bind(&listener, text, address) ||
        !http_listener_start(&listener, service)) {
        return 1;
    }
    dprintf(STDOUT_FILENO, "%s\n", listener.url);
    return pause();
}
