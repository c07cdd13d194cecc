/* Operators' text: names, notes, and lists of tags with commas between them. */
#ifndef PQB_HOST_FLEET_TAGS_H
#define PQB_HOST_FLEET_TAGS_H

#include <jansson.h>

#include "host/fleet/fleet.h"

/* Fails unless it is UTF-8 that fits `size` bytes, with no control character but those allowed.
 * `what` is as "a name". */
bool text_check(const char *what, const char *text, size_t size, const char *allowed);

/* The text with letter case taken out, for searching. The caller frees it. */
char *text_fold(const char *text);

/* `typed` may be NULL. In it, semicolons part tags too, and spaces round a tag are dropped. */
bool tags_add(char tags[TAGS_SIZE], const char *typed);
bool tags_remove(char tags[TAGS_SIZE], const char *typed);

/* Whether a tag is in both lists. The case of A to Z does not count. */
bool tags_meet(const char *a, const char *b);

json_t *tags_json(const char *tags);

#endif
