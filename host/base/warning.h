/* What a library call wants its user to know, though it did not fail. The program shows it. */
#ifndef PQB_HOST_BASE_WARNING_H
#define PQB_HOST_BASE_WARNING_H

#include "host/base/buffer.h"

/* Appends one warning to a list, in which each text ends with a zero byte. */
#define warning_add(list, ...) (buffer_printf((list), __VA_ARGS__), buffer_append((list), "", 1))

#endif
