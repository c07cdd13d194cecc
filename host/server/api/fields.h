/* What a request gives an operation: named fields, in its query or in a JSON object. */
#ifndef PQB_HOST_SERVER_API_FIELDS_H
#define PQB_HOST_SERVER_API_FIELDS_H

#include <jansson.h>
#include <stdbool.h>

#include "host/image/container.h"

typedef enum {
    FIELD_TEXT,
    FIELD_NUMBER,
    FIELD_WHOLE, /* from 1 */
    FIELD_FLAG,
    FIELD_OBJECT,
} field_type;

/* A list of them ends with an entry that has no name. */
typedef struct {
    const char *name;
    field_type type;
    bool is_list; /* an array or, in a query, values with commas between them */
} field;

/* Each adds to the object `input`. A field that is unknown, is given twice or has the wrong type is
 * refused, so that no mistake widens a change. `fields` may be NULL, for none. */
bool fields_take_parameter(const field *fields, span name, span value, json_t *input);
bool fields_take_body(const field *fields, span body, json_t *input);

#endif
