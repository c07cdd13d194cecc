/* JSON values from bytes that jansson would not take as they are. */
#ifndef PQB_HOST_BASE_JSON_H
#define PQB_HOST_BASE_JSON_H

#include <jansson.h>
#include <stdint.h>

/* A JSON string, or null for NULL. Bytes that are not UTF-8, as in some paths, become '?'. */
json_t *json_text(const char *text);
json_t *json_hex(const void *bytes, size_t size);

/* Seconds since 1970, as "2030-01-31T12:00:00Z". */
json_t *json_time(int64_t seconds);

#endif
