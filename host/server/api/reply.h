/* What the operators' listener sends. Every reply has the headers that confine a browser. */
#ifndef PQB_HOST_SERVER_API_REPLY_H
#define PQB_HOST_SERVER_API_REPLY_H

#include <jansson.h>

#include "host/server/http/request.h"

#define JSON_TYPE "application/json"

/* It takes the reference. */
struct MHD_Response *reply_json(json_t *value);

void reply_send(http_request *request, unsigned status, const char *type,
                struct MHD_Response *response);

/* The recorded failure, as the commands' --json gives it. */
struct MHD_Response *reply_failure(void);

#endif
