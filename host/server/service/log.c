#include "host/server/service/log.h"

#include <stdarg.h>
#include <stdio.h>

#include "host/base/error.h"
#include "host/base/process.h"

enum {
    REPEAT_SECONDS = 10,
    MAX_LINE = 4096,
};

void server_say(const server_log *log, server_log_level level, const char *format, ...) {
    char line[MAX_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (log->write != NULL) {
        log->write(log->context, level, line);
    }
}

bool is_due(int64_t *next, int64_t now, int64_t interval) {
    const bool due = now >= *next || now < *next - interval;
    *next = due ? now + interval : *next;
    return due;
}

void failure_log_report(failure_log *self) {
    if (is_due(&self->next, (int64_t)process_clock(), REPEAT_SECONDS)) {
        server_say(&self->log, SERVER_WARNING, "%s: %s", self->activity, error_message());
        self->is_reported = true;
    }
    error_clear();
}

void failure_log_recovered(failure_log *self) {
    if (self->is_reported) {
        server_say(&self->log, SERVER_WARNING, "%s: working again", self->activity);
    }
    self->is_reported = false;
}
