/* A whole list as CSV. It is sent a page at a time, so its length costs no memory, and a slow
 * reader holds no connection to the database. */
#ifndef PQB_HOST_SERVER_API_EXPORT_H
#define PQB_HOST_SERVER_API_EXPORT_H

#include "host/fleet/device_filter.h"
#include "host/server/api/call.h"

typedef struct {
    const char *file_name;
    json_t *(*page)(fleet *from, const device_filter *filter, page_request page);
    device_filter filter;
} export_source;

/* It takes the reference to `blank`, a row whose keys are the headings. NULL stands for a failure.
 */
bool export_reply(api_call *call, const export_source *source, json_t *blank);

#endif
