/* What the unit tests of this folder share. Each runs in an empty folder of its own. */
#ifndef PQB_TESTS_ENERGY_SCRATCH_H
#define PQB_TESTS_ENERGY_SCRATCH_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "host/base/error.h"
#include "host/base/file.h"

/* Equal to one part in a million. */
#define assert_near(value, wanted) assert_true(fabs((value) - (wanted)) <= 1e-6 * fabs(wanted))

static inline int scratch_enter(void **state) {
    *state = folder_temporary();
    return *state != NULL ? chdir(*state) : -1;
}

static inline int scratch_leave(void **state) {
    char *folder = *state;
    folder_discard(&folder);
    return 0;
}

/* Writes the file, forgets any earlier failure, and returns the name. */
static inline const char *scratch_file(const char *name, const char *text) {
    error_clear();
    assert_true(file_write(name, text, strlen(text), 0600));
    return name;
}

static inline void assert_refused(bool done, const char *message) {
    assert_false(done);
    assert_int_equal(error_recorded(), ERROR_INPUT);
    if (strstr(error_message(), message) == NULL) {
        fail_msg("\"%s\" does not say \"%s\"", error_message(), message);
    }
}

#endif
