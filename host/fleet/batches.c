#include "host/fleet/batches.h"

#include <unistd.h>

#include "host/base/process.h"
#include "host/fleet/counts.h"

#define BATCH_SECONDS 0.2

enum {
    PAUSE_MICROSECONDS =
        60000 /* SQLite has no queue: a server that waits tries again within this */
};

static bool run_steps(fleet *self, const batched_change *change, size_t *next) {
    const double end = process_clock() + BATCH_SECONDS;
    bool done = true;
    do {
        done = change->step(self, change->context, (*next)++);
    } while (done && *next < change->count && process_clock() < end);
    return done && counts_gather(self);
}

static bool run_batch(fleet *self, const batched_change *change, size_t *next) {
    const bool logs = *next == 0 && change->entry != NULL;
    return db_begin(self->db, DB_EXCLUSIVE) &&
           db_end(self->db, audit_lock(self) && fleet_refresh(self) &&
                                (!logs || audit_record(self, change->entry)) &&
                                run_steps(self, change, next));
}

bool fleet_in_batches(fleet *self, const batched_change *change) {
    for (size_t next = 0; next < change->count;) {
        const size_t finished = next;
        if (finished != 0 && db_has_one_writer(self->db)) {
            usleep(PAUSE_MICROSECONDS);
        }
        if (!run_batch(self, change, &next)) {
            AUTO_TEXT how_far = text_format("stopped after %zu of %zu devices, so do it again",
                                            finished, change->count);
            return finished != 0 && error_prefix(how_far);
        }
    }
    return true;
}
