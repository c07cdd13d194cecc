#include "host/base/error.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

static _Thread_local error_class recorded_status;
static _Thread_local char recorded_message[2048];

void error_record(error_class status, const char *format, ...) {
    if (recorded_status != ERROR_NONE) {
        return;
    }
    recorded_status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(recorded_message, sizeof recorded_message, format, arguments);
    va_end(arguments);
    /* Messages quote users' text, which must neither add a line nor steer a terminal. */
    for (char *c = recorded_message; *c != '\0'; c++) {
        if (iscntrl((unsigned char)*c)) {
            *c = '?';
        }
    }
}

error_class error_status(void) {
    return recorded_status;
}

const char *error_message(void) {
    return recorded_message;
}

void error_clear(void) {
    recorded_status = ERROR_NONE;
    recorded_message[0] = '\0';
}
