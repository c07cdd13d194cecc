#include "host/fleet/events.h"

#include <openssl/rand.h>

#include "host/base/json.h"
#include "host/image/keys/key.h"
#include "host/provision/json_file.h"

bool event_post(fleet *self, event_kind kind, json_t *details, int64_t now) {
    static const char *const names[] = {
        [EVENT_RELEASE_HALTED] = "release.halted",
        [EVENT_DEVICE_ALARM] = "device.alarm",
    };
    uint8_t id[EVENT_ID_SIZE] = {0};
    const bool has_id = RAND_bytes(id, sizeof id) == 1 || openssl_fail("get random bytes");
    AUTO_JSON event = json_pack("{so ss so so}", "id", json_hex(id, sizeof id), "type", names[kind],
                                "time", json_time(now), "data", details);
    AUTO_TEXT body = json_dumps(event, JSON_COMPACT);
    return has_id && (body != NULL || FAIL(ERROR_INTERNAL, "cannot encode an event")) &&
           DB_RUN(self->db, "INSERT INTO events VALUES ($1, $2, $3, $3, 0, $4)",
                  DB_IN(DB_BYTES(id), DB_NUMBER(kind), DB_NUMBER(now),
                        {.bytes = body, .size = strlen(body)}));
}

/* Of servers that read the same event, only one still finds its count of attempts unchanged. */
bool event_claim(fleet *self, int64_t now, int64_t seconds, claimed_event *event) {
    int64_t before = 0;
    int64_t found = 0;
    int64_t won = 0;
    const bool done =
        DB_RUN(self->db,
               "SELECT id, attempts, body FROM events WHERE due <= $1 ORDER BY kind, due LIMIT 1",
               DB_IN(DB_NUMBER(now)),
               DB_OUT(DB_TO_BYTES(event->id), DB_TO_NUMBER(before), DB_TO_BUFFER(event->body)),
               .rows = &found) &&
        (found == 0 ||
         DB_RUN(self->db,
                "UPDATE events SET due = $1, attempts = $2 + 1 WHERE id = $3 AND attempts = $2",
                DB_IN(DB_NUMBER(now + seconds), DB_NUMBER(before), DB_BYTES(event->id)),
                .rows = &won));
    event->attempts = done && won == 1 ? before + 1 : 0;
    return done;
}

bool event_put_off(fleet *self, const claimed_event *event, int64_t until) {
    return DB_RUN(self->db, "UPDATE events SET due = $1 WHERE id = $2",
                  DB_IN(DB_NUMBER(until), DB_BYTES(event->id)));
}

bool event_forget(fleet *self, const claimed_event *event) {
    return DB_RUN(self->db, "DELETE FROM events WHERE id = $1", DB_IN(DB_BYTES(event->id)));
}

bool events_count(fleet *self, int64_t *count) {
    return DB_RUN(self->db, "SELECT count(*) FROM events", DB_OUT(DB_TO_NUMBER(*count)));
}

bool events_forget_expired(fleet *self, int64_t now) {
    return DB_RUN(self->db, "DELETE FROM events WHERE created < $1",
                  DB_IN(DB_NUMBER(now - EVENT_LIFETIME)));
}
