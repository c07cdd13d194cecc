#include "host/server/service/upkeep.h"

#include <inttypes.h>
#include <openssl/rand.h>
#include <time.h>

#include "host/base/process.h"
#include "host/fleet/blob_store.h"
#include "host/fleet/schema.h"
#include "host/image/keys/key.h"

enum {
    ROUND_MILLISECONDS = 250,
    SCAN_INTERVAL = 1,
    CHECK_INTERVAL = 10, /* between the checks of one blob and the next */
    CHECKPOINT_CHECKINS = 256,
};

static bool write_back(upkeep *self, const cached_blob *blob) {
    fleet *into = &self->fleet;
    if (!db_begin(into->db, DB_EXCLUSIVE)) {
        return false;
    }
    /* Otherwise an operator may have stored it anew. */
    const bool is_current = fleet_refresh(into) && into->revision == self->listed_revision;
    if (db_end(into->db, is_current && blob_write(into, blob->release.id, span_of(&blob->bytes)))) {
        server_say(&self->failures.log, SERVER_WARNING,
                   "release %" PRId64
                   " was damaged in the database, and this server mended it from its memory",
                   imaxabs(blob->release.id));
    }
    return error_recorded() == ERROR_NONE;
}

static bool check_patch(upkeep *self, cached_blob *blob) {
    AUTO_BUFFER bytes = {0};
    bool damaged = false;
    if (!patch_load(&self->fleet, &blob->release, &blob->patch, &bytes, &damaged)) {
        return false;
    }
    if (damaged) {
        server_say(&self->failures.log, SERVER_WARNING,
                   "a patch of release %" PRId64 " is damaged in the database, so devices fetch "
                   "more; release its file again to mend it",
                   blob->release.id);
    }
    blob_cache_fill(&self->cache, blob, &bytes);
    return true;
}

static bool check_blob(upkeep *self, cached_blob *blob) {
    AUTO_BUFFER bytes = {0};
    bool sound = false;
    if (!blob_load(&self->fleet, &blob->release, &bytes, &sound)) {
        return false;
    }
    if (sound) {
        blob_cache_fill(&self->cache, blob, &bytes);
        return true;
    }
    if (blob_is_sound(&blob->release, span_of(&blob->bytes))) {
        return write_back(self, blob);
    }
    return release_mark_damaged(&self->fleet, &blob->release);
}

static bool list_blobs(upkeep *self) {
    if (!fleet_refresh(&self->fleet)) {
        return false;
    }
    if (self->listed_revision != self->fleet.revision) {
        if (!blob_cache_list(&self->cache, &self->fleet)) {
            return false;
        }
        self->listed_revision = self->fleet.revision;
        for (size_t i = 0; i < self->fleet.release_count; i++) {
            AUTO_TEXT damage = release_damage_text(&self->fleet.releases[i]);
            if (damage != NULL) {
                server_say(&self->failures.log, SERVER_WARNING, "%s", damage);
            }
        }
    }
    return true;
}

static bool load_blobs(upkeep *self) {
    if ((self->needs_recovery && !fleet_recover(&self->fleet)) || !list_blobs(self)) {
        return false;
    }
    self->needs_recovery = false;
    for (size_t i = 0; i < self->cache.count; i++) {
        cached_blob *blob = &self->cache.blobs[i];
        if (blob_cache_lacks(&self->cache, blob) &&
            !(i < self->cache.release_count ? check_blob : check_patch)(self, blob)) {
            return false;
        }
    }
    blob_cache_trim(&self->cache);
    return true;
}

/* A restored backup has another revision, and may lack the record. While one is being restored, a
 * record could get in its way. */
static bool record_keys(upkeep *self, int64_t now) {
    if (!is_due(&self->next_record, now, SERVER_RECORD_INTERVAL) &&
        self->recorded_revision == self->fleet.revision) {
        return true;
    }
    int64_t version = 0;
    const bool done = schema_version(self->fleet.db, &version) &&
                      server_keys_record(&self->fleet, &self->held, now);
    self->recorded_revision = done ? self->fleet.revision : 0;
    return done;
}

static bool pull_back_barriers(upkeep *self, int64_t now) {
    self->barriers_are_right = self->barriers_are_right || barriers_pull_back(&self->fleet, now);
    return self->barriers_are_right;
}

static bool check_next_blob(upkeep *self, int64_t now) {
    return self->cache.release_count == 0 || !is_due(&self->next_check, now, CHECK_INTERVAL) ||
           check_blob(self, &self->cache.blobs[self->next_to_check++ % self->cache.release_count]);
}

/* A checkpoint takes longer in a large fleet, whose reports lie on more pages. It is made here so
 * that check-ins do not wait for it. */
static bool checkpoint(upkeep *self) {
    const uint64_t accepted = self->keys->judge->outcomes[OUTCOME_ACCEPTED];
    if (accepted - self->checkpointed < CHECKPOINT_CHECKINS) {
        return true;
    }
    self->checkpointed = accepted;
    return db_checkpoint(self->fleet.db);
}

static bool supervise(upkeep *self, int64_t now) {
    self->fleet.clock = now;
    return fleet_supervise(&self->fleet, &self->supervisor);
}

static void watch_clock(upkeep *self, int64_t now) {
    if (now < self->last_time - CLOCK_TOLERANCE) {
        server_say(&self->failures.log, SERVER_WARNING,
                   "the clock went back by %" PRId64 " seconds", self->last_time - now);
        self->barriers_are_right = false;
    }
    self->last_time = now;
}

static void watch_keys(upkeep *self, int64_t now) {
    if (is_due(&self->next_scan, now, SCAN_INTERVAL)) {
        key_watch_scan(self->keys, false);
        self->recorded_revision =
            key_watch_list(self->keys, &self->held) ? 0 : self->recorded_revision;
    }
}

/* An operator's command may hold a lock for a while, which is no trouble to this thread. */
static void log_round(upkeep *self, bool done) {
    const bool locked = !done && db_last_cause(self->fleet.db) == DB_LOCKED;
    if (!locked || self->locked_since == 0) {
        self->locked_since = locked ? process_clock() : 0;
    }
    self->needs_recovery = self->needs_recovery || (!done && !locked);
    if (done) {
        failure_log_recovered(&self->failures);
    } else if (locked && process_clock() - self->locked_since < CHECKIN_PATIENCE) {
        error_clear();
    } else {
        failure_log_report(&self->failures);
    }
}

void upkeep_round(upkeep *self, int64_t now) {
    const uint64_t round = ++self->begun;
    const bool loaded = load_blobs(self);
    if (loaded) {
        self->current = round;
        self->current_at = process_clock();
    }
    self->ended = round;
    wakeup_send(self->loop_wakeup);
    watch_clock(self, now);
    log_round(self, loaded && record_keys(self, now) && pull_back_barriers(self, now) &&
                        check_next_blob(self, now) && checkpoint(self) && supervise(self, now));
    watch_keys(self, now);
}

static int step(void *context) {
    upkeep_round(context, time(NULL));
    return ROUND_MILLISECONDS;
}

/* If this fails, the record lapses by itself. */
static void retire(void *context) {
    upkeep *self = context;
    (void)server_keys_retire(&self->fleet, &self->held);
}

bool upkeep_open(upkeep *self, const char *location, key_watch *keys, int loop_wakeup) {
    const int64_t now = time(NULL);
    *self = (upkeep){.keys = keys,
                     .cache = BLOB_CACHE_EMPTY,
                     .thread = {.step = step, .finish = retire, .context = self},
                     .loop_wakeup = loop_wakeup,
                     .failures = {.log = keys->log, .activity = "upkeep"},
                     .next_check = now + CHECK_INTERVAL};
    key_watch_list(keys, &self->held);
    if (RAND_bytes(self->held.server, sizeof self->held.server) != 1) {
        return openssl_fail("get random bytes");
    }
    if (!wakeup_open(&self->thread.wakeup) || !fleet_open(&self->fleet, location, DB_SERVE) ||
        !db_set_timeouts(self->fleet.db, SERVER_DB_TIMEOUTS)) {
        return false;
    }
    upkeep_round(self, now);
    return true;
}

void upkeep_close(upkeep *self) {
    wakeup_close(&self->thread.wakeup);
    blob_cache_free(&self->cache);
    fleet_close(&self->fleet);
}

uint64_t upkeep_ask(upkeep *self) {
    const uint64_t next = self->begun + 1;
    wakeup_send(self->thread.wakeup);
    return next;
}
