/* Standard output: text for people or, with --json, one JSON object a line and nothing else. */
#ifndef PQB_HOST_CLI_OUTPUT_H
#define PQB_HOST_CLI_OUTPUT_H

#include <stdbool.h>

#include "host/base/buffer.h"
#include "host/base/json.h"
#include "host/base/table.h"

void output_use_json(void);
bool output_is_json(void);

/* Prints text, unless the output is JSON. */
void output_text(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same for the rows that a table has so far, which it then forgets. */
void output_table(text_table *table);

/* Prints an object, if the output is JSON. It takes the caller's reference. */
void output_json(json_t *object);

/* Whether an object has been printed. */
bool output_has_json(void);

/* Prints "pqboot: warning: ..." on standard error. */
void output_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same for each in a list of host/base/warning.h. */
void output_warnings(const buffer *list);

#endif
