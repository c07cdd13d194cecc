#include "host/base/error.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct {
    error_class kind;
    bool timed_out;
    char message[2048];
} failure;

static _Thread_local failure recorded;

__attribute__((format(printf, 3, 0))) static void record(error_class kind, bool timed_out,
                                                         const char *format, va_list arguments) {
    if (recorded.kind != ERROR_NONE) {
        return;
    }
    recorded.kind = kind;
    recorded.timed_out = timed_out;
    vsnprintf(recorded.message, sizeof recorded.message, format, arguments);
    /* Messages quote users' text, which must neither add a line nor steer a terminal. */
    for (char *c = recorded.message; *c != '\0'; c++) {
        if (iscntrl((unsigned char)*c)) {
            *c = '?';
        }
    }
}

void error_record(error_class kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(kind, false, format, arguments);
    va_end(arguments);
}

void error_record_timeout(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(ERROR_UNAVAILABLE, true, format, arguments);
    va_end(arguments);
}

bool error_prefix(const char *subject) {
    const failure cause = recorded;
    error_clear();
    error_record(cause.kind, "%s: %s", subject, cause.message);
    recorded.timed_out = cause.timed_out;
    return false;
}

error_class error_class_of_errno(int number) {
    switch (number) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
    case EIO:
    case ESTALE:
    case ENOMEM:
    case ENOBUFS:
    case EMFILE:
    case ENFILE:
    case EAGAIN:
    case EBUSY:
    case EPIPE:
    case EADDRINUSE:
    case ECONNREFUSED:
    case ECONNRESET:
    case EHOSTUNREACH:
    case ENETDOWN:
    case ENETUNREACH:
    case ETIMEDOUT:
        return ERROR_UNAVAILABLE;
    case EBADF:
    case EFAULT:
        return ERROR_INTERNAL;
    default:
        return ERROR_INPUT;
    }
}

error_class error_recorded(void) {
    return recorded.kind;
}

bool error_timed_out(void) {
    return recorded.timed_out;
}

const char *error_message(void) {
    return recorded.message;
}

void error_clear(void) {
    recorded.kind = ERROR_NONE;
    recorded.timed_out = false;
    recorded.message[0] = '\0';
}

const char *error_class_name(error_class kind) {
    static const char *const names[] = {
        [ERROR_NONE] = "none",         [ERROR_INPUT] = "input",
        [ERROR_REFUSED] = "refused",   [ERROR_UNAVAILABLE] = "unavailable",
        [ERROR_INTERNAL] = "internal",
    };
    return names[kind];
}
