#include "host/server/http/devices.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "host/base/process.h"
#include "host/provision/json_file.h"
#include "host/server/service/blob_wait.h"

#define BLOB_PATH "/blob/"

enum {
    NOT_YET = 0, /* in place of a status */
};

/* A request that waits for another thread has its connection suspended. */
typedef struct device_request {
    LIST_ENTRY(device_request) link;
    http_request *request;
    unsigned (*resume)(device_listener *owner, struct device_request *self);
    unsigned status;
    double arrived; /* by process_clock */

    uint64_t serial; /* of its check-in; or 0 */
    bool is_judged;
    uint8_t body[PQB_RESPONSE_SIZE];
    size_t body_size;

    blob_wait blob;
    bool has_range;
    byte_range range;
    uint32_t total; /* the blob's size, once it is found */
} device_request;

static unsigned get_nonce(device_listener *owner, device_request *self) {
    self->body_size = PQB_CHECKIN_NONCE_SIZE;
    return nonce_make(&owner->challenges, time(NULL), self->body) ? MHD_HTTP_OK
                                                                  : MHD_HTTP_INTERNAL_SERVER_ERROR;
}

static void take_response(void *context, uint64_t serial,
                          const uint8_t response[PQB_RESPONSE_SIZE]) {
    const device_listener *owner = context;
    for (device_request *each = LIST_FIRST(&owner->waiting); each != NULL;
         each = LIST_NEXT(each, link)) {
        if (each->serial == serial) {
            memcpy(each->body, response, each->body_size);
            each->is_judged = true;
        }
    }
}

static unsigned await_response(device_listener *owner, device_request *self) {
    (void)owner;
    if (self->is_judged) {
        return MHD_HTTP_OK;
    }
    return process_clock() - self->arrived < CHECKIN_LIMIT ? NOT_YET : MHD_HTTP_SERVICE_UNAVAILABLE;
}

static unsigned post(device_listener *owner, device_request *self, size_t size) {
    const http_request *request = self->request;
    const peer from = address_peer(
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr);
    if (request->body.size != size) {
        return MHD_HTTP_BAD_REQUEST;
    }
    if (!rate_limit_admits(owner->limit, &owner->challenges, &from, ADDRESS_PROVEN,
                           self->arrived)) {
        return MHD_HTTP_TOO_MANY_REQUESTS;
    }
    self->body_size = size == PQB_SHORT_SIZE ? PQB_SHORT_SIZE : PQB_RESPONSE_SIZE;
    self->serial =
        checkin_queue_submit(owner->checkins, span_of(&request->body), take_response, owner);
    self->resume = await_response;
    return self->serial != 0 ? NOT_YET : MHD_HTTP_SERVICE_UNAVAILABLE;
}

static unsigned await_blob(device_listener *owner, device_request *self) {
    uint8_t unused[PQB_CHUNK_SIZE];
    const uint32_t offset =
        (uint32_t)(self->range.first < UINT32_MAX ? self->range.first : UINT32_MAX);
    switch (blob_await(&self->blob, owner->upkeep, offset, true, unused, &self->total)) {
    case BLOB_WAIT_ON:
        return NOT_YET;
    case BLOB_WAIT_ABSENT:
        return MHD_HTTP_NOT_FOUND;
    case BLOB_WAIT_TIMED_OUT:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    default:
        return offset >= self->total ? MHD_HTTP_RANGE_NOT_SATISFIABLE
               : self->has_range     ? MHD_HTTP_PARTIAL_CONTENT
                                     : MHD_HTTP_OK;
    }
}

static unsigned get_blob(device_listener *owner, device_request *self) {
    self->range = (byte_range){0, UINT64_MAX};
    self->has_range =
        http_range_parse(http_header(self->request, MHD_HTTP_HEADER_RANGE), &self->range);
    self->blob.arrived = self->arrived;
    self->resume = await_blob;
    return await_blob(owner, self);
}

/* The size of the body that a path is to be posted, or 0. */
static size_t posted_size(const char *path) {
    return strcmp(path, "/checkin") == 0 ? PQB_CHECKIN_SIZE
           : strcmp(path, "/short") == 0 ? PQB_SHORT_SIZE
                                         : 0;
}

static unsigned route(device_listener *owner, device_request *self) {
    const char *path = self->request->path;
    const size_t size = posted_size(path);
    const bool is_blob = strncmp(path, BLOB_PATH, strlen(BLOB_PATH)) == 0 &&
                         hex_parse(path + strlen(BLOB_PATH), self->blob.digest, DIGEST_SIZE);
    if (size == 0 && !is_blob && strcmp(path, "/nonce") != 0) {
        return MHD_HTTP_NOT_FOUND;
    }
    if (strcmp(self->request->method, size != 0 ? "POST" : "GET") != 0) {
        return MHD_HTTP_METHOD_NOT_ALLOWED;
    }
    return size != 0 ? post(owner, self, size)
           : is_blob ? get_blob(owner, self)
                     : get_nonce(owner, self);
}

/* A blob is read from the cache as it is sent, so a download holds no copy of it. */
typedef struct {
    blob_cache *cache;
    uint8_t digest[DIGEST_SIZE];
    uint32_t first;
} blob_reader;

static ssize_t read_blob(void *context, uint64_t position, char *out, size_t room) {
    const blob_reader *self = context;
    const uint32_t offset = self->first + (uint32_t)position;
    uint8_t chunk[PQB_CHUNK_SIZE];
    uint32_t total = 0;
    if (blob_cache_read(self->cache, self->digest, offset, chunk, &total) != BLOB_READ ||
        offset >= total) {
        return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    size_t size = total - offset < sizeof chunk ? total - offset : sizeof chunk;
    size = size < room ? size : room;
    memcpy(out, chunk, size);
    return (ssize_t)size;
}

static struct MHD_Response *blob_response(device_listener *owner, const device_request *self) {
    const uint64_t first = self->range.first;
    const uint64_t end = self->range.end < self->total ? self->range.end : self->total;
    blob_reader reader = {.cache = &owner->upkeep->cache, .first = (uint32_t)first};
    buffer kept = {0};
    memcpy(reader.digest, self->blob.digest, DIGEST_SIZE);
    buffer_append(&kept, &reader, sizeof reader);
    struct MHD_Response *response = http_with(
        MHD_create_response_from_callback(end - first, PQB_CHUNK_SIZE, read_blob, kept.data, free),
        MHD_HTTP_HEADER_CACHE_CONTROL, "max-age=86400");
    AUTO_TEXT range = text_format("bytes %" PRIu64 "-%" PRIu64 "/%u", first, end - 1, self->total);
    return self->has_range ? http_with(response, MHD_HTTP_HEADER_CONTENT_RANGE, range) : response;
}

/* Each byte costs a device energy, so there are few headers, and a refusal has no body. */
static void reply(device_listener *owner, const device_request *self) {
    const bool is_success = self->status / 100 == 2;
    struct MHD_Response *response =
        is_success && self->total != 0
            ? blob_response(owner, self)
            : http_with(http_response((span){self->body, is_success ? self->body_size : 0}),
                        MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    if (self->status == MHD_HTTP_TOO_MANY_REQUESTS) {
        http_with(response, MHD_HTTP_HEADER_RETRY_AFTER, "1");
    }
    if (self->status == MHD_HTTP_METHOD_NOT_ALLOWED) {
        http_with(response, MHD_HTTP_HEADER_ALLOW,
                  posted_size(self->request->path) != 0 ? "POST" : "GET");
    }
    http_reply(self->request, self->status, response);
}

static void admit(void *context, http_request *request) {
    request->body_limit = PQB_CHECKIN_SIZE;
    if (request->declared_size > request->body_limit) {
        reply(context, &(device_request){.request = request, .status = MHD_HTTP_CONTENT_TOO_LARGE});
    }
}

/* It is called again once a suspended connection is resumed. */
static void answer(void *context, http_request *request) {
    device_listener *owner = context;
    device_request *self = request->state;
    if (self->request == NULL) {
        self->request = request;
        self->arrived = process_clock();
        self->status = route(owner, self);
    }
    if (self->status != NOT_YET) {
        reply(owner, self);
        return;
    }
    LIST_INSERT_HEAD(&owner->waiting, self, link);
    MHD_suspend_connection(request->connection);
}

static void resume_all(device_listener *self, bool gives_up) {
    for (device_request *next, *each = LIST_FIRST(&self->waiting); each != NULL; each = next) {
        next = LIST_NEXT(each, link);
        each->status = gives_up ? MHD_HTTP_SERVICE_UNAVAILABLE : each->resume(self, each);
        if (each->status != NOT_YET) {
            LIST_REMOVE(each, link);
            MHD_resume_connection(each->request->connection);
        }
    }
}

bool device_listener_bind(device_listener *self, const char *address) {
    socket_address resolved;
    return address_resolve(address, &resolved) &&
           http_listener_bind(&self->listener, address, resolved);
}

bool device_listener_start(device_listener *self, const uint8_t secret[FLEET_SECRET_SIZE],
                           checkin_queue *checkins, upkeep *blobs, rate_limit *limit) {
    const http_service service = {
        .admit = admit,
        .answer = answer,
        .context = self,
        .state_size = sizeof(device_request),
        .max_connections = DEVICE_MAX_CONNECTIONS,
        .max_from_one_address = limit->per_second != 0 ? DEVICE_MAX_FROM_ONE_ADDRESS : 0,
    };
    self->checkins = checkins;
    self->upkeep = blobs;
    self->limit = limit;
    return challenger_init(&self->challenges, secret) &&
           http_listener_start(&self->listener, service);
}

void device_listener_turn(device_listener *self) {
    if (self->listener.daemon != NULL) {
        resume_all(self, false);
        http_listener_run(&self->listener);
    }
}

void device_listener_close(device_listener *self) {
    resume_all(self, true);
    http_listener_close(&self->listener);
    challenger_free(&self->challenges);
}
