#include "host/server/http/request.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *http_header(const http_request *self, const char *name) {
    return MHD_lookup_connection_value(self->connection, MHD_HEADER_KIND, name);
}

struct MHD_Response *http_response(span body) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(body.size, (void *)body.data, MHD_RESPMEM_MUST_COPY);
    if (response == NULL) {
        out_of_memory();
    }
    return response;
}

struct MHD_Response *http_with(struct MHD_Response *response, const char *name, const char *value) {
    if (response == NULL || MHD_add_response_header(response, name, value) != MHD_YES) {
        out_of_memory();
    }
    return response;
}

void http_reply(http_request *self, unsigned status, struct MHD_Response *response) {
    self->is_broken = MHD_queue_response(self->connection, status, response) != MHD_YES;
    MHD_destroy_response(response);
}

bool http_range_parse(const char *header, byte_range *range) {
    static const char unit[] = "bytes=";
    if (header == NULL || strncasecmp(header, unit, strlen(unit)) != 0 ||
        !isdigit((unsigned char)header[strlen(unit)])) {
        return false;
    }
    char *rest = NULL;
    const uint64_t first = strtoull(header + strlen(unit), &rest, 10);
    if (*rest++ != '-') {
        return false;
    }
    const uint64_t last = isdigit((unsigned char)*rest) ? strtoull(rest, &rest, 10) : UINT64_MAX;
    if (*rest != '\0' || last < first) {
        return false;
    }
    *range = (byte_range){first, last == UINT64_MAX ? last : last + 1};
    return true;
}
