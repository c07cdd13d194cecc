/* The shipped boards, for tests in C. */
#ifndef PQB_TESTS_SUPPORT_BOARDS_H
#define PQB_TESTS_SUPPORT_BOARDS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/base/error.h"
#include "host/image/board/description.h"

/* NULL is the default board. The result lasts until the program ends. */
static inline const board *board_named(const char *name) {
    static board loaded[8];
    static size_t count;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(loaded[i].name, name != NULL ? name : BOARD_DEFAULT) == 0) {
            return &loaded[i];
        }
    }
    if (count == sizeof loaded / sizeof loaded[0] || !board_load(name, &loaded[count])) {
        fprintf(stderr, "cannot load a board: %s\n", error_message());
        abort();
    }
    return &loaded[count++];
}

#endif
