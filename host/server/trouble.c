#include "host/server/trouble.h"

#include "host/base/error.h"
#include "host/base/output.h"
#include "host/base/process.h"

enum {
    REPEAT_SECONDS = 10
};

bool is_due(int64_t *next, int64_t now, int64_t interval) {
    const bool due = now >= *next || now < *next - interval;
    *next = due ? now + interval : *next;
    return due;
}

void trouble_report(trouble *self) {
    if (is_due(&self->next, (int64_t)process_clock(), REPEAT_SECONDS)) {
        output_warning("%s: %s", self->activity, error_message());
        self->is_reported = true;
    }
    error_clear();
}

void trouble_end(trouble *self) {
    if (self->is_reported) {
        output_warning("%s: working again", self->activity);
    }
    self->is_reported = false;
}
