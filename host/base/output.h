/* Standard output: text for people or, with --json, one JSON object a line and nothing else. */
#ifndef PQB_HOST_BASE_OUTPUT_H
#define PQB_HOST_BASE_OUTPUT_H

#include <jansson.h>
#include <stdbool.h>

void output_use_json(void);
bool output_is_json(void);

/* Prints text, unless the output is JSON. */
void output_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints an object, if the output is JSON. It takes the caller's reference. */
void output_json(json_t *object);

/* Whether an object has been printed. */
bool output_has_json(void);

/* Prints "pqboot: warning: ..." on standard error. */
void output_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A JSON string, or null for NULL. Bytes that are not UTF-8, as in some paths, become '?'. */
json_t *json_text(const char *text);
json_t *json_hex(const void *bytes, size_t size);

#endif
