#include "host/fleet/timeline.h"

#include <inttypes.h>
#include <stdlib.h>

#include "host/base/json.h"
#include "host/base/names.h"
#include "host/fleet/describe.h"
#include "host/fleet/events.h"
#include "host/provision/json_file.h"

/* X(symbol, name), and what its value is. The numbers are stored. */
#define ENTRY_KINDS(X)                                                                             \
    X(VERSION, "version") /* whether it is on trial */                                             \
    X(BUNDLE, "bundle")   /* the epoch */                                                          \
    X(TRUST, "trust")     /* the checks that failed */                                             \
    X(OFFER, "offer")                                                                              \
    X(REVERTED, "reverted") /* a pqb_err, as for the next two */                                   \
    X(DROPPED, "dropped")                                                                          \
    X(FAILURE, "failure")                                                                          \
    X(FAULTS, "faults") /* count << 48 | cause << 32 | address */                                  \
    X(ALARM, "alarm")   /* whether there now is one */                                             \
    X(THREAT, "threat")                                                                            \
    X(BATTERY, "battery")                                                                          \
    X(SILENT, "silent") /* the seconds since it was seen, as for the next */                       \
    X(BACK, "back")

typedef enum {
#define ENTRY_ENUM(symbol, name) ENTRY_##symbol,
    ENTRY_KINDS(ENTRY_ENUM)
#undef ENTRY_ENUM
    ENTRY_COUNT,
} entry_kind;

typedef struct {
    int64_t kind;
    int64_t value;
    int64_t release;
} entry;

enum {
    FORGET_AT_A_TIME = 2000
};

static bool insert(fleet *self, const fleet_device *device, entry item) {
    const device_report *report = &device->report;
    return DB_RUN(self->db,
                  "INSERT INTO history SELECT $1, coalesce(max(number), 0) + 1, $2, $3, $4, $5, $6 "
                  "FROM history WHERE device = $1",
                  DB_IN(DB_BYTES(device->id),
                        DB_NUMBER(item.kind == ENTRY_SILENT ? report->silent : report->seen),
                        DB_NUMBER(item.kind), DB_NUMBER(report->runs.version),
                        DB_NUMBER(item.release), DB_NUMBER(item.value)));
}

bool timeline_record_rejection(fleet *self, const fleet_device *device, const rejection *item) {
    return insert(self, device,
                  (entry){item->reverted ? ENTRY_REVERTED : ENTRY_DROPPED, item->reason,
                          llabs(item->release)});
}

static bool announce_alarm(fleet *self, const fleet_device *device) {
    const device_report *report = &device->report;
    json_t *details = json_pack("{so so ss? ss?}", "id", json_hex(device->id, sizeof device->id),
                                "name", json_text(device->name[0] != '\0' ? device->name : NULL),
                                "threat", threat_name((unsigned)report->threat), "last_failure",
                                reason_name((unsigned)report->last_failure));
    return event_post(self, EVENT_DEVICE_ALARM, details, report->seen);
}

/* A count that goes on rising is no news, and nor is a battery that hovers between two bands. */
static bool faults_are_news(const device_report *was, const device_report *now) {
    return now->faults > was->faults && was->faults < CRASH_LOOP;
}

static bool battery_is_news(const device_report *now) {
    return now->battery < now->noted_battery ||
           now->battery > now->noted_battery + PQB_BATTERY_BAND;
}

bool timeline_record(fleet *self, fleet_device *device) {
    const device_report *was = &device->stored;
    device_report *now = &device->report;
    const bool first = was->seen == 0;
    const bool moved = first || !same_digest(was->runs.image, now->runs.image);
    const fleet_release *running =
        moved || was->trial != now->trial ? release_running(self, device, &now->runs) : NULL;
    const int64_t faults =
        now->faults << 48 | (now->fault_cause & 0xFFFF) << 32 | now->fault_address;
    const struct {
        bool happened;
        entry item;
    } news[] = {
        {was->silent != 0 && now->silent == 0, {ENTRY_BACK, now->seen - was->seen, 0}},
        {moved || was->trial != now->trial,
         {ENTRY_VERSION, now->trial, running != NULL ? running->id : 0}},
        {!first && !same_digest(was->runs.bundle, now->runs.bundle),
         {ENTRY_BUNDLE, now->runs.rank & PQB_MAX_EPOCH, 0}},
        {first || was->failed != now->failed, {ENTRY_TRUST, now->failed, 0}},
        {was->last_failure != now->last_failure && now->last_failure != PQB_NO_FAILURE &&
             !device->has_rejected,
         {ENTRY_FAILURE, now->last_failure, 0}},
        {faults_are_news(was, now), {ENTRY_FAULTS, faults, 0}},
        {was->threat != now->threat, {ENTRY_THREAT, now->threat, 0}},
        {(was->alarm != 0) != (now->alarm != 0), {ENTRY_ALARM, now->alarm != 0, 0}},
        {first || battery_is_news(now), {ENTRY_BATTERY, now->battery, 0}},
        {was->offered != now->offered && now->offered != 0, {ENTRY_OFFER, 0, llabs(now->offered)}},
        {was->silent == 0 && now->silent != 0, {ENTRY_SILENT, now->silent - now->seen, 0}},
    };
    now->noted_battery = first || battery_is_news(now) ? now->battery : now->noted_battery;
    for (size_t i = 0; now->seen != 0 && i < sizeof news / sizeof news[0]; i++) {
        if (news[i].happened && !insert(self, device, news[i].item)) {
            return false;
        }
    }
    return was->alarm != 0 || now->alarm == 0 || announce_alarm(self, device);
}

static const char *or_unknown(const char *text) {
    return text != NULL ? text : "the cause is not known";
}

static char *faults_sentence(int64_t value) {
    const unsigned cause = value >> 32 & 0xFFFF;
    return cause == PQB_FAULT_UNKNOWN
               ? text_format("Faults in a row: %" PRId64, value >> 48)
               : text_format("Faults in a row: %" PRId64 "; the last was at 0x%08x: %s",
                             value >> 48, (unsigned)value, fault_cause_explanation(cause));
}

static char *sentence(const entry *item, const char *version) {
    const unsigned value = (unsigned)item->value;
    switch (item->kind) {
    case ENTRY_VERSION:
        return text_format("Runs %s%s", version, value ? ", on trial" : "");
    case ENTRY_BUNDLE:
        return text_format("Uses the bundle of epoch %u", value);
    case ENTRY_TRUST:
        return value == 0 ? text_format("Trusted")
                          : text_format("Not trusted: %s", appraisal_explanation(value));
    case ENTRY_OFFER:
        return text_format("Was offered release %" PRId64, item->release);
    case ENTRY_REVERTED:
    case ENTRY_DROPPED:
        return text_format("%s release %" PRId64 ": %s",
                           item->kind == ENTRY_REVERTED ? "Reverted" : "Dropped", item->release,
                           or_unknown(reason_explanation(value)));
    case ENTRY_FAILURE:
        return text_format("Reported a failure: %s", or_unknown(reason_explanation(value)));
    case ENTRY_FAULTS:
        return faults_sentence(item->value);
    case ENTRY_ALARM:
        return text_format("%s", value ? "Raised an alarm" : "Its alarm ended");
    case ENTRY_THREAT:
        return text_format("Threat level: %s", or_unknown(threat_name(value)));
    case ENTRY_BATTERY:
        return text_format("Battery at %u %%", value);
    default:
        return text_format("%s %.1f hours",
                           item->kind == ENTRY_SILENT ? "Silent for" : "Back after",
                           (double)item->value / 3600);
    }
}

static json_t *value_of(const entry *item) {
    const unsigned value = (unsigned)item->value;
    switch (item->kind) {
    case ENTRY_VERSION:
        return json_string(value ? "trial" : "confirmed");
    case ENTRY_TRUST:
        return json_string(value != 0 ? appraisal_reason(value) : "trusted");
    case ENTRY_OFFER:
        return json_null();
    case ENTRY_REVERTED:
    case ENTRY_DROPPED:
    case ENTRY_FAILURE:
        return json_text(reason_name(value));
    case ENTRY_FAULTS:
        return json_integer(item->value >> 48);
    case ENTRY_ALARM:
        return json_string(value ? "raised" : "ended");
    case ENTRY_THREAT:
        return json_text(threat_name(value));
    default:
        return json_integer(item->value);
    }
}

static bool take_entry(void *items, const db_value *row) {
    static const char *const names[ENTRY_COUNT] = {
#define ENTRY_NAME(symbol, name) name,
        ENTRY_KINDS(ENTRY_NAME)
#undef ENTRY_NAME
    };
    const entry item = {row[2].number, row[3].number, row[4].number};
    if (item.kind < 0 || item.kind >= ENTRY_COUNT ||
        (item.kind == ENTRY_TRUST && (uint64_t)item.value >> CHECK_COUNT != 0)) {
        return FAIL(ERROR_UNAVAILABLE, "the device's history is damaged");
    }
    const version_text version = version_name(version_unpack(row[5].number));
    AUTO_TEXT text = sentence(&item, version.text);
    json_array_append_new(items,
                          json_pack("{sI so ss ss so so ss}", "number", (json_int_t)row[0].number,
                                    "time", json_time(row[1].number), "event", names[item.kind],
                                    "version", version.text, "release",
                                    item.release != 0 ? json_integer(item.release) : json_null(),
                                    "value", value_of(&item), "text", text));
    return true;
}

json_t *fleet_timeline_page(fleet *self, const device_ref *which, page_request page) {
    AUTO_JSON items = json_array();
    fleet_device device;
    int64_t limit = 0;
    int64_t below = 0;
    return page_bounds(page, &limit, &below) && device_get(self, which, &device) &&
                   DB_RUN(self->db,
                          "SELECT number, happened, event, value, release_id, version FROM history "
                          "WHERE device = $1 AND number < $2 ORDER BY number DESC LIMIT $3",
                          DB_IN(DB_BYTES(device.id), DB_NUMBER(below), DB_NUMBER(limit + 1)),
                          .out_count = 6, .take = take_entry, .context = items)
               ? page_of(json_incref(items), limit, "number")
               : NULL;
}

/* It looks first, since even deleting nothing takes SQLite's lock. */
bool timeline_forget_before(fleet *self, int64_t time) {
    int64_t oldest = 0;
    return DB_RUN(self->db, "SELECT coalesce(min(happened), $1) FROM history",
                  DB_IN(DB_NUMBER(time)), DB_OUT(DB_TO_NUMBER(oldest))) &&
           (oldest >= time ||
            DB_RUN(self->db,
                   "DELETE FROM history WHERE (device, number) IN (SELECT device, number FROM "
                   "history WHERE happened < $1 ORDER BY happened LIMIT $2)",
                   .once = true, DB_IN(DB_NUMBER(time), DB_NUMBER(FORGET_AT_A_TIME))));
}
