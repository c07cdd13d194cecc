/* One call of the API: a request whose token and fields have been checked. openapi.json describes
 * every route, and the tests hold the two together. */
#ifndef PQB_HOST_SERVER_API_CALL_H
#define PQB_HOST_SERVER_API_CALL_H

#include "host/base/json.h"
#include "host/fleet/listing.h"
#include "host/fleet/tokens.h"
#include "host/provision/json_file.h"
#include "host/server/api/api.h"
#include "host/server/api/fields.h"

typedef struct {
    api *owner;
    http_request *request;
    fleet *fleet;
    token_record token;
    const char *subject; /* what stands in the path for the route's '*' */
    json_t *input;
    unsigned failure_status; /* or 0, for that of the failure's class */
} api_call;

typedef enum {
    BODY_NONE,
    BODY_JSON,
    BODY_FILE,
} body_kind;

/* A list of them ends with an entry that has no method. */
typedef struct {
    const char *method;
    const char *path; /* a '*' stands for one segment */
    token_role role;
    body_kind body;
    const field *fields;
    bool (*run)(api_call *call); /* it replies, or fails */
} api_route;

extern const api_route device_routes[];
extern const api_route release_routes[];
extern const api_route fleet_routes[];
extern const api_route token_routes[];
extern const api_route monitoring_routes[];

/* clang-format off */
#define PAGE_FIELDS {"after", FIELD_TEXT, false}, {"limit", FIELD_WHOLE, false}
#define CLASS_FIELDS {"class", FIELD_TEXT, false}, {"vendor", FIELD_TEXT, false}
#define DRY_RUN_FIELD {"dry_run", FIELD_FLAG, false}
/* clang-format on */
extern const field page_fields[];

/* Each is NULL or false for a field that was not given. */
json_t *call_value(const api_call *self, const char *name);
const char *call_text(const api_call *self, const char *name);
bool call_flag(const api_call *self, const char *name);

page_request call_page(const api_call *self);

/* Reads CLASS_FIELDS. Without them, `uuid` is left alone. */
bool call_class(const api_call *self, uint8_t uuid[PQB_CLASS_SIZE]);

/* Joins a list of tags with commas, into an empty buffer. Its `data` stays NULL if none was given.
 */
bool call_tags(const api_call *self, const char *name, buffer *joined);

bool device_from_id(const char *id, device_ref *device);
/* Appends a device_ref for each id in a list. */
bool call_devices(const api_call *self, const char *name, buffer *devices);

/* Fails with 404. */
bool call_not_found(api_call *self, const char *what);

/* Replies with a value, whose reference it takes. NULL stands for a failure, and gives false. */
bool call_reply(api_call *self, unsigned status, json_t *value);

#endif
