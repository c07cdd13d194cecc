/* The versioned JSON files of a device's folder. */
#ifndef PQB_HOST_PROVISION_JSON_FILE_H
#define PQB_HOST_PROVISION_JSON_FILE_H

#include <jansson.h>
#include <stdbool.h>

#define AUTO_JSON __attribute__((cleanup(json_decrefp))) json_t *

/* Reads an object whose "format_version" is from 1 to `latest`, or fails with NULL. */
json_t *json_file_read(const char *path, int latest);
/* Checks that of an object which came another way. */
bool json_file_check(const char *name, const json_t *object, int latest);

bool json_file_write(const char *path, const json_t *object);

/* Whether `text`, which may be NULL, is `size` bytes in hexadecimal. Records no failure. */
bool hex_parse(const char *text, void *out, size_t size);

#endif
